// The file is an Outcome with the metrics that the reference noted, and a 0. For each buffer
// that the reference fills it then has the values, and their bounds if its check has those.
#include "sim/tools/sweep/shared_reference.hpp"

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/file_lock.hpp"
#include "sim/tools/sweep/outcome.hpp"
#include "workloads/job/check.hpp"
#include "workloads/job/reference_library.hpp"

namespace hdcsim::sweep {
namespace {

std::vector<std::span<std::byte>> contents(const std::vector<JobBuffer*>& buffers) {
  std::vector<std::span<std::byte>> all;
  for (JobBuffer* buffer : buffers) {
    Expected& expected = buffer->expected.value();
    if (buffer->comparison.kind == Comparison::Kind::bound) {
      expected.bounds.resize(expected.values.size());
      all.push_back(std::as_writable_bytes(std::span(expected.bounds)));
    }
    all.push_back(expected.values.bytes());
  }
  return all;
}

bool restore(std::string_view stored, const std::vector<JobBuffer*>& buffers, Metrics& metrics) {
  const std::optional<Outcome> head =
      Outcome::from_json(std::string(stored.substr(0, stored.find('\0'))));
  stored.remove_prefix(stored.find('\0') + 1);
  if (!head || head->fingerprint != content_hash(stored)) return false;
  for (const Figure& figure : head->figures) metrics.emplace_back(figure.column, figure.value);
  for (JobBuffer* buffer : buffers)
    buffer->expected = {Array(buffer->array.type(), buffer->array.shape())};
  for (const std::span<std::byte> bytes : contents(buffers))
    stored.remove_prefix(stored.copy(reinterpret_cast<char*>(bytes.data()), bytes.size()));
  return true;
}

std::string stored(const std::vector<JobBuffer*>& buffers, const Metrics& metrics) {
  std::string values;
  for (const std::span<std::byte> bytes : contents(buffers))
    values.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  Outcome head{.fingerprint = content_hash(values)};
  for (const auto& [name, value] : metrics) head.figures.push_back({name, value});
  return head.to_json() + '\0' + values;
}

}  // namespace

bool share_reference(Job& job, const std::filesystem::path& folder, const std::string& key) {
  if (job.host == nullptr || job.timing_plan || !job.parts.empty()) return false;
  auto* const library = dynamic_cast<ReferenceLibrary*>(job.host.get());
  // A user's kernel may have left something in its own memory for its score.
  if (library != nullptr && library->has_score()) return false;
  Metrics& metrics = job.host->noted;
  std::vector<JobBuffer*> buffers;
  for (JobBuffer& buffer : job.buffers) {
    if (buffer.comparison.kind != Comparison::Kind::none && !buffer.expected)
      buffers.push_back(&buffer);
  }

  std::error_code ignored;
  std::filesystem::create_directories(folder, ignored);
  const FileLock lock(folder / (key + ".lock"), FileLock::Patience::wait);
  const std::filesystem::path file = folder / key;
  if (std::filesystem::exists(file) && restore(read_back(file), buffers, metrics)) return true;
  set_expectations(job, job.host->reference(job));
  try {
    write_file(file, stored(buffers, metrics));
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the next point computes its own
  }
  return true;
}

}  // namespace hdcsim::sweep
