#include "sim/tools/sweep/inputs.hpp"

#include <fstream>
#include <set>

#include <fmt/core.h>

#include "base/file.hpp"
#include "base/file_ledger.hpp"
#include "sim/run/installation.hpp"
#include "workloads/compiler/compiler.hpp"

namespace hdcsim::sweep {
namespace {

namespace fs = std::filesystem;

class Digest {
 public:
  Digest& add(std::string_view bytes) {
    hash_ = content_hash(hash_ + content_hash(bytes));
    return *this;
  }
  [[nodiscard]] const std::string& hash() const { return hash_; }

 private:
  std::string hash_;
};

/// In pieces, because a trace may be larger than memory.
void add_file(Digest& digest, const fs::path& path) {
  FileLedger::note_input(path);
  std::ifstream file(path, std::ios::binary);
  std::string piece(std::size_t{1} << 16, '\0');
  while (file.read(piece.data(), std::ssize(piece)).gcount() > 0)
    digest.add(std::string_view(piece).substr(0, file.gcount()));
  digest.add(file.eof() ? "read" : "unreadable");
}

/// A file, or all in a folder but the sweep's own results. What is missing is left for its reader
/// to report.
void add_path(Digest& digest, const fs::path& path, const fs::path& results) {
  std::error_code ignored;
  if (fs::is_other(path, ignored))
    throw InputError({path.string()}, "every point reads this again, so it must be a plain file");
  if (!fs::is_directory(path, ignored)) return add_file(digest, path);
  if (fs::equivalent(path, results, ignored))
    throw InputError({path.string()}, "this folder holds data, so choose another for --out");
  std::set<fs::path> files;
  for (fs::recursive_directory_iterator entry(path, fs::directory_options::skip_permission_denied,
                                              ignored);
       entry != fs::recursive_directory_iterator(); entry.increment(ignored)) {
    if (fs::equivalent(entry->path(), results, ignored)) entry.disable_recursion_pending();
    if (entry->is_regular_file(ignored)) files.insert(entry->path());
  }
  for (const fs::path& file : files) add_file(digest.add(file.string()), file);
}

Job load_and_digest(const Plan& plan, std::size_t row, const Subject& subject, Digest& digest) {
  const Request& request = plan.request();
  const Workload workload = load_workload(subject.operand, subject.settings);
  // A host may keep what it reads, such as the true labels, out of every buffer. The files are
  // hashed before it reads them, so that a change in between shows as stale.
  for (const Parameter& parameter : workload.parameters) {
    const std::string text = parameter.text();
    digest.add(parameter.key).add(text);
    std::error_code ignored;
    if (parameter.kind == Parameter::Kind::path ||
        (parameter.kind == Parameter::Kind::text && fs::is_regular_file(text, ignored))) {
      add_path(digest, split_member(text).file, plan.request().folder);
    }
  }
  Job job = subject.load(plan.architecture(row), {request.mode, request.max_cycles}, true);
  for (const auto& [name, hash] : job.hashes) digest.add(name).add(hash);
  // Buffers with the same bytes may have been read in another shape.
  for (const auto& [name, value] : job.constants) {
    const std::string owner = name.substr(0, name.find('.'));
    const bool fitted = job.loading.fit.sizes.contains(name) ||
                        (job.compiled && job.compiled->buffers.contains(owner));
    if (!fitted) digest.add(name).add(constant_text(value));
  }
  for (const JobBuffer& buffer : job.buffers) {
    if (!buffer.expected) continue;
    const std::span<const std::byte> bytes = buffer.expected->values.bytes();
    digest.add({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  }
  return job;
}

}  // namespace

Inputs Inputs::load(const Plan& plan, std::size_t row, bool to_run) {
  Inputs inputs;
  Digest all;
  for (Subject& subject : plan.subjects(row)) {
    subject.fitting.tune = subject.fitting.tune && to_run;
    Member& member = inputs.suite.emplace_back(Member{subject});
    Digest digest;
    try {
      if (subject.trace) {
        if (!fs::exists(subject.operand)) throw InputError({subject.operand}, "no such file");
        add_path(digest.add(subject.operand), subject.operand, {});
        static_cast<void>(plan.architecture(row));
      } else {
        member.job = load_and_digest(plan, row, subject, digest);
      }
    } catch (const InputError& error) {
      if (inputs.refusal.empty()) inputs.refusal = error.what();
    }
    member.hash = digest.hash();
    all.add(member.hash).add(plan.request().suite.size() > 1 ? subject.operand : "");
  }
  inputs.hash = all.add(inputs.refusal).hash();
  return inputs;
}

const std::string& build_hash() {
  static const std::string hash = content_hash(read_bytes("/proc/self/exe"));
  return hash;
}

std::string fingerprint(const Plan& plan, std::size_t row, const std::string& inputs_hash) {
  const Request& request = plan.request();
  Digest digest;
  digest.add(version()).add(build_hash()).add(inputs_hash);
  digest.add(std::to_string(static_cast<int>(request.mode)));
  digest.add(request.max_cycles ? std::to_string(*request.max_cycles) : "");
  digest.add(request.fitting.tune ? "tuned" : "");
  if (request.fitting.machine) {
    for (const Parameter& parameter : request.fitting.machine->parameters())
      digest.add(parameter.text());
  }
  try {
    const Architecture architecture = plan.architecture(row);
    for (const Parameter& parameter : architecture.parameters()) digest.add(parameter.text());
    digest.add(plan.technology(architecture).hash());
  } catch (const InputError& error) {
    digest.add(error.what());
  }
  return digest.hash();
}

}  // namespace hdcsim::sweep
