#include "sim/run/run.hpp"

#include <algorithm>
#include <ctime>

#include "sim/run/installation.hpp"
#include "sim/run/launches.hpp"
#include "sim/run/writes.hpp"
#include "workloads/job/reference_library.hpp"

namespace hdcsim {
namespace {

/// Reading a pipe a second time would give nothing, or wait for ever.
bool can_load_again(const Workload& workload) {
  std::vector<std::filesystem::path> paths;
  paths.reserve(workload.parameters.size());
  for (const Parameter& parameter : workload.parameters) paths.emplace_back(parameter.text());
  if (const Node* buffers = workload.document.root.find("buffers")) {
    for (const Node& buffer : buffers->table()) {
      for (const Node& field : buffer.table()) {
        if (const auto* text = std::get_if<std::string>(&field.value))
          paths.push_back(workload.folder / *text);
      }
    }
  }
  std::error_code ignored;
  return std::ranges::none_of(paths, [&](const auto& path) { return is_other(path, ignored); });
}

/// The first call meets cold caches and unmapped pages, which weigh most on a quick kernel.
Expectations time_reference(Job& job, bool repeat, RunResult& result) {
  constexpr double kQuickSeconds = 0.02;
  // A user's kernel may print or keep state, and so is called once. Loading it is not timed.
  auto* const library = dynamic_cast<ReferenceLibrary*>(job.host.get());
  if (library != nullptr) library->load();
  const int most_calls = repeat && library == nullptr ? 5 : 1;
  Expectations expectations;
  for (int call = 0; call < most_calls && result.all_reference_seconds < kQuickSeconds; ++call) {
    expectations.clear();
    const double before = cpu_seconds();
    expectations = job.host->reference(job);
    const double seconds = cpu_seconds() - before;
    result.reference_seconds = std::min(seconds, result.reference_seconds.value_or(seconds));
    result.all_reference_seconds += seconds;
  }
  return expectations;
}

/// Watching a second run, on the same machine, means that one which passes pays nothing for this.
void find_writers(const Job& job, const RunOptions& options, RunResult& result) {
  std::vector<Mismatch>& mismatches = result.check.mismatches;
  if (mismatches.empty() || !can_load_again(job.workload)) return;
  try {
    Job again = Job::prepare(job.workload, library_folder());
    if (again.hashes != job.hashes) return;
    LastWriters writers(again, mismatches);
    RunResult unused{.architecture = result.architecture, .mode = result.mode};
    run_launches(again,
                 {.max_cycles = options.max_cycles,
                  .execution_observers = {&writers},
                  .progress = options.progress},
                 unused);
    for (std::size_t i = 0; i < mismatches.size(); ++i) {
      Mismatch& mismatch = mismatches[i];
      // A caller may have changed the job since loading it, and then this was another run.
      if (!std::ranges::equal(again.array(mismatch.buffer).bytes(),
                              job.array(mismatch.buffer).bytes()))
        continue;
      mismatch.writer = writers.writer(i);
      mismatch.written = mismatch.writer.has_value();
    }
  } catch (const std::runtime_error&) {
    return;  // an input has changed or gone, which must not hide the mismatch
  }
}

}  // namespace

double cpu_seconds() {
  timespec now{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

double RunResult::uncertainty() const {
  const auto doubt = total.counters.find("timing.uncertain_cycles");
  if (doubt == total.counters.end() || doubt->second == 0) return 0;
  const auto cycles = static_cast<double>(doubt->second);
  // However much is in doubt, every instruction had to be issued.
  const double least =
      static_cast<double>(total.instructions) /
      static_cast<double>(architecture.cores() * architecture.integer("core.issue_width"));
  return cycles / std::max(static_cast<double>(total.cycles) - cycles, least);
}

void RunResult::add_launch(const std::string& name, const Statistics& statistics) {
  if (launches.empty() || launches.back().name != name) launches.push_back({name, {}});
  launches.back().statistics += statistics;
  total += statistics;
}

Workload load_workload(const std::string& name_or_path, const std::vector<std::string>& settings) {
  Workload workload = Workload::load(name_or_path, workloads_folder());
  for (const std::string& setting : settings) workload.set(Assignment::parse("-p", setting));
  return workload;
}

Job load_job(const std::string& name_or_path, const std::vector<std::string>& settings, Mode mode) {
  return Job::prepare(load_workload(name_or_path, settings), library_folder(),
                      mode == Mode::timing);
}

Architecture load_architecture(const std::string& name_or_path,
                               const std::vector<std::string>& settings) {
  Architecture architecture = Architecture::load(name_or_path, presets_folder());
  for (const std::string& setting : settings) architecture.set(Assignment::parse("--set", setting));
  architecture.validate();
  return architecture;
}

Technology technology(const std::string& name_or_path) {
  return load_technology(name_or_path, presets_folder().parent_path() / "technology");
}

RunResult run(Job& job, const Architecture& architecture, const RunOptions& options) {
  RunResult result{job.workload.name, job.workload.parameters, job.hashes, architecture,
                   options.mode};
  const bool values = options.mode != Mode::timing;
  if (values == job.timing_plan.has_value())
    throw std::logic_error("the job was loaded for another mode");
  if (values) {
    set_expectations(job, job.host != nullptr
                              ? time_reference(job, options.repeat_reference, result)
                              : Expectations{});
  }
  run_launches(job, options, result);
  if (values) result.check = check_outputs(job);
  result.metrics = job.metrics();
  result.warnings = job.warnings;
  result.data = job.data;
  find_writers(job, options, result);
  return result;
}

}  // namespace hdcsim
