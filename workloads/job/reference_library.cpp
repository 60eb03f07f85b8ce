#include "workloads/job/reference_library.hpp"

#include <algorithm>
#include <dlfcn.h>
#include <utility>

#include <fmt/core.h>

#include "base/file.hpp"
#include "base/file_ledger.hpp"
#include "base/processes.hpp"
#include "include/hdcsim/reference.h"
#include "workloads/job/job.hpp"

namespace hdcsim {
namespace {

namespace fs = std::filesystem;

/// One call of a library's function, and our answers to what it asks.
struct Call : hdcsim_job {
  const Job& job;
  Expectations* expectations;  ///< null after the run
  Metrics& metrics;
  std::optional<std::string> failure;  ///< the first
};

Call& call_of(hdcsim_job* job) { return *static_cast<Call*>(job); }

void fail(hdcsim_job* job, const char* message) {
  std::optional<std::string>& failure = call_of(job).failure;
  if (!failure) failure = message != nullptr ? message : "it failed";
}

int failed(hdcsim_job* job) { return call_of(job).failure ? 1 : 0; }

/// No exception may cross the library's code, so an error is kept until that returns.
template <class Result, class Answer>
Result guarded(hdcsim_job* job, const char* name, Result fallback, Answer answer) {
  try {
    if (name == nullptr) throw InputError("it gave NULL for a name");
    return answer(call_of(job));
  } catch (const std::exception& error) {
    fail(job, error.what());
    return fallback;
  }
}

template <class T>
const T& constant(const Job& job, std::string_view name, std::string_view kind) {
  const auto found = job.constants.find(name);
  if (found == job.constants.end()) {
    std::vector<std::string> names;
    for (const auto& [known, value] : job.constants) names.push_back(known);
    throw InputError(fmt::format("it asks for '{}', which is not a parameter or a constant{}", name,
                                 suggestion(name, names)));
  }
  if (const T* value = std::get_if<T>(&found->second)) return *value;
  throw InputError(fmt::format("it asks for '{}' as {}, which that is not", name, kind));
}

std::int64_t integer(hdcsim_job* job, const char* name) {
  return guarded<std::int64_t>(job, name, 0, [&](const Call& call) {
    return constant<std::int64_t>(call.job, name, "an integer");
  });
}

double real(hdcsim_job* job, const char* name) {
  return guarded(job, name, 0.0, [&](const Call& call) {
    const auto found = call.job.constants.find(name);
    if (found != call.job.constants.end() && std::holds_alternative<std::int64_t>(found->second))
      return static_cast<double>(std::get<std::int64_t>(found->second));
    return constant<double>(call.job, name, "a number");
  });
}

const char* text(hdcsim_job* job, const char* name) {
  return guarded(job, name, "", [&](const Call& call) {
    return constant<std::string>(call.job, name, "text").c_str();
  });
}

const Array& typed_array(const Job& job, const char* name, const char* type) {
  const Array& array = job.array(name);
  if (type == nullptr || name_of(array.type()) != type) {
    throw InputError(fmt::format("it asks for buffer '{}' as {}, but that holds {}", name,
                                 type != nullptr ? type : "NULL", name_of(array.type())));
  }
  return array;
}

const void* buffer(hdcsim_job* job, const char* name, const char* type) {
  return guarded<const void*>(job, name, nullptr, [&](const Call& call) {
    return typed_array(call.job, name, type).bytes().data();
  });
}

void* expected(hdcsim_job* job, const char* name, const char* type) {
  return guarded<void*>(job, name, nullptr, [&](const Call& call) {
    if (call.expectations == nullptr)
      throw InputError("expected() is for hdcsim_reference, not for hdcsim_score");
    const Array& array = typed_array(call.job, name, type);
    if (!call.expectations->contains(name)) (*call.expectations)[name].values = array;
    return call.expectations->at(name).values.bytes().data();
  });
}

void set_metric(Metrics& metrics, const std::string& name, const Constant& value) {
  const auto found = std::ranges::find(metrics, name, &Metrics::value_type::first);
  if (found == metrics.end()) {
    metrics.emplace_back(name, value);
  } else {
    found->second = value;
  }
}

void metric(hdcsim_job* job, const char* name, double value) {
  guarded(job, name, false, [&](const Call& call) {
    require_identifier({.key = name, .where = {"a metric"}});
    set_metric(call.metrics, name, value);
    return true;
  });
}

}  // namespace

ReferenceLibrary::ReferenceLibrary(Node key, std::unique_ptr<Host> shipped)
    : key_(std::move(key)), shipped_(std::move(shipped)) {}

void ReferenceLibrary::refuse(std::string_view cause) const {
  key_.refuse(fmt::format("reference library '{}': {}", path_.string(), cause));
}

void ReferenceLibrary::prepare(Job& job) {
  if (shipped_ != nullptr) shipped_->prepare(job);
  path_ = job.workload.folder / key_.text();
  // Its sources are never read, but are the user's work.
  for (const char* extension : {".c", ".cc", ".cpp"})
    FileLedger::note_input(fs::path(path_).replace_extension(extension));
  FileLedger::note_input(path_.parent_path() / "reference.h");
  FileLedger::note_input(path_);
  // With the hash among the inputs, a sweep runs its points again after the library is rebuilt.
  std::error_code ignored;
  if (!job.timing_plan && fs::is_regular_file(path_, ignored))
    job.hashes["reference"] = content_hash(read_bytes(path_));
}

void ReferenceLibrary::load() {
  if (handle_ != nullptr) return;
  std::error_code ignored;
  if (!fs::is_regular_file(path_, ignored)) {
    const bool has_source = fs::exists(fs::path(path_).replace_extension(".c"), ignored);
    refuse(has_source
               ? "there is no such file; build it with\n  " + shell_line(build_command(path_))
               : "there is no such file");
  }
  // A name without a folder would be looked for among the system's libraries.
  void* const opened = dlopen(fs::absolute(path_).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (opened == nullptr) refuse(fmt::format("it cannot be loaded: {}", dlerror()));
  std::shared_ptr<void> handle(opened, dlclose);
  const auto* version = static_cast<const int*>(dlsym(opened, "hdcsim_reference_version"));
  if (version == nullptr) refuse("it has no version; its source must include hdcsim's reference.h");
  if (*version > HDCSIM_REFERENCE_VERSION) {
    refuse(fmt::format("it was built for version {} of reference.h, and this hdcsim has version {}",
                       *version, HDCSIM_REFERENCE_VERSION));
  }
  if (dlsym(opened, "hdcsim_reference") == nullptr)
    refuse("it does not define `void hdcsim_reference(hdcsim_job* job)`");
  handle_ = std::move(handle);
}

void ReferenceLibrary::call(const char* function, const Job& job, Expectations* expectations) {
  load();
  auto* const entry = reinterpret_cast<void (*)(hdcsim_job*)>(dlsym(handle_.get(), function));
  if (entry == nullptr) return;
  Call answers{
      {integer, real, text, buffer, expected, metric, fail, failed}, job, expectations, noted};
  try {
    entry(&answers);
  } catch (const std::exception& error) {
    fail(&answers, error.what());
  }
  if (answers.failure) refuse(*answers.failure);
}

Expectations ReferenceLibrary::reference(const Job& job) {
  Expectations expectations;
  Expectations of_shipped;
  if (shipped_ != nullptr) {
    of_shipped = shipped_->reference(job);
    noted = shipped_->noted;
  }
  call("hdcsim_reference", job, &expectations);
  expectations.merge(of_shipped);
  return expectations;
}

Metrics ReferenceLibrary::score(const Job& job) {
  Metrics all = shipped_ != nullptr ? shipped_->score(job) : Metrics{};
  call("hdcsim_score", job, nullptr);
  for (const auto& [name, value] : noted) set_metric(all, name, value);
  return all;
}

bool ReferenceLibrary::has_score() {
  load();
  return dlsym(handle_.get(), "hdcsim_score") != nullptr;
}

std::vector<std::string> build_command(const fs::path& library) {
  const fs::path path = library.string().starts_with('-') ? "." / library : library;
  // The simulator fuses a multiply and an add only where the program says so.
  return {"cc",    "-O2", "-ffp-contract=off", "-shared",
          "-fPIC", "-o",  path.string(),       fs::path(path).replace_extension(".c").string(),
          "-lm"};
}

}  // namespace hdcsim
