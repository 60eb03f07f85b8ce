#include "sim/run/run.hpp"

#include <algorithm>
#include <ctime>

#include "models/memory/dram.hpp"
#include "sim/run/inexact_run.hpp"
#include "sim/run/installation.hpp"
#include "sim/run/launches.hpp"
#include "sim/run/writes.hpp"
#include "workloads/compiler/compiler.hpp"
#include "workloads/job/parts.hpp"
#include "workloads/job/reference_library.hpp"

namespace hdcsim {
namespace {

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
    Loading whole = job.loading;
    whole.in_parts = false;
    Job again = Job::prepare(job.workload, library_folder(), whole);
    if (job.parts.empty() && again.hashes != job.hashes) return;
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
      if (job.parts.empty() && !std::ranges::equal(again.array(mismatch.buffer).bytes(),
                                                   job.array(mismatch.buffer).bytes()))
        continue;
      mismatch.writer = writers.writer(i);
      mismatch.written = mismatch.writer.has_value();
    }
  } catch (const std::runtime_error&) {
    return;  // an input has changed or gone, which must not hide the mismatch
  }
}

/// Makes each part's inputs just before its launches, and checks its outputs just after them.
void run_in_parts(Job& job, const RunOptions& options, RunResult& result) {
  std::size_t begun = 0;
  Expectations expected;
  double between_parts = 0;
  run_launches(job, options, result, [&](const Launch& next) {
    if (begun > 0 && next.name == job.parts[begun - 1].name) return;
    const double start = cpu_seconds();
    if (begun > 0) end_part(job, begun - 1, std::move(expected), result.check);
    begin_part(job, begun);
    const double before_reference = cpu_seconds();
    expected = job.host->reference_of_part(job, begun++);
    result.all_reference_seconds += cpu_seconds() - before_reference;
    between_parts += cpu_seconds() - start;
  });
  end_part(job, begun - 1, std::move(expected), result.check);
  result.cpu_seconds -= between_parts;
  result.reference_seconds = result.all_reference_seconds;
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

void RunResult::add_findings(const Job& job) {
  metrics = job.metrics();
  // Timing mode scores nothing, but knows how many predictions there would be.
  Constants counts{{"tests", std::int64_t{0}}};
  if (job.constants.contains("predictions.size"))
    counts["tests"] = job.constants.at("predictions.size");
  for (const auto& [name, value] : metrics) counts[name] = value;
  queries = std::visit(
      []<class T>(const T& count) {
        if constexpr (std::is_arithmetic_v<T>) return static_cast<double>(count);
        return 0.0;
      },
      counts["tests"]);
  warnings = job.warnings;
  data = job.data;
  fit = job.loading.fit;
  if (job.compiled) kernels = job.compiled->choices;
}

Workload load_workload(const std::string& name_or_path, const std::vector<std::string>& settings) {
  Workload workload = Workload::load(name_or_path, workloads_folder());
  for (const std::string& setting : settings) workload.set(Assignment::parse("-p", setting));
  return workload;
}

Fit fit_to(const Architecture& architecture) {
  Fit fit{architecture.name};
  for (const Parameter& parameter : architecture.parameters())
    fit.sizes["machine." + parameter.key] = parameter.value;
  // Reading a copy leaves it known which keys the machine itself has read.
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization)
  const Architecture machine = architecture;
  fit.sizes["machine.cores"] = static_cast<std::int64_t>(machine.cores());
  fit.sizes["machine.dram.bytes_per_cycle"] = dram_bandwidth(machine) / machine.real("clock_ghz");
  return fit;
}

Job load_job(const std::string& name_or_path, const std::vector<std::string>& settings, Mode mode,
             Loading loading) {
  loading.for_timing = mode == Mode::timing;
  return Job::prepare(load_workload(name_or_path, settings), library_folder(), loading);
}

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

Architecture load_architecture(const std::string& name_or_path,
                               const std::vector<std::string>& settings) {
  Architecture architecture = Architecture::load(name_or_path, presets_folder());
  for (const std::string& setting : settings) architecture.set(Assignment::parse("--set", setting));
  architecture.validate();
  static_cast<void>(
      die_of(architecture));  // so that a bad technology does not show only after the run
  return architecture;
}

Technology technology_of(const Architecture& architecture) {
  return load_technology(architecture.choice("technology"),
                         presets_folder().parent_path() / "technology",
                         architecture.parameter("technology").origin);
}

Die die_of(const Architecture& architecture) {
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): as in fit_to
  const Architecture machine = architecture;
  return {machine, technology_of(machine)};
}

RunResult run(Job& job, const Architecture& architecture, const RunOptions& options) {
  RunResult result{job.workload.name, job.workload.parameters, job.hashes, architecture,
                   options.mode};
  const bool values = options.mode != Mode::timing;
  if (values == job.timing_plan.has_value())
    throw std::logic_error("the job was loaded for another mode");
  Metrics beside;
  if (job.parts.empty()) {
    if (values && !options.has_reference) {
      set_expectations(job, job.host != nullptr
                                ? time_reference(job, options.repeat_reference, result)
                                : Expectations{});
    }
    if (auto hardware = inexact_hardware(architecture); hardware && values) {
      beside = run_inexact(job, *hardware, options, result);
    } else {
      run_launches(job, options, result);
      if (values) result.check = check_outputs(job);
    }
  } else {
    run_in_parts(job, options, result);
  }
  result.add_findings(job);
  result.metrics.insert(result.metrics.end(), beside.begin(), beside.end());
  find_writers(job, options, result);
  return result;
}

}  // namespace hdcsim
