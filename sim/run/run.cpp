#include "sim/run/run.hpp"

#include <algorithm>
#include <ctime>

#include "isa/execution/untimed.hpp"
#include "sim/run/installation.hpp"
#include "sim/run/writes.hpp"
#include "traces/recorded/trace_writer.hpp"
#include "workloads/job/reference_library.hpp"

namespace hdcsim {
namespace {

void simulate(Job& job, const RunOptions& options, RunResult& result) {
  const std::uint64_t asked = options.max_cycles.value_or(job.max_cycles);
  const std::uint64_t limit = asked == 0 ? ~std::uint64_t{0} : asked;
  const Launch* current = nullptr;
  const auto report = [&](Cycle cycle, std::uint64_t groups) {
    if (options.progress) options.progress({*current, groups, cycle});
  };
  std::optional<Machine> machine;
  if (result.timed())
    machine.emplace(result.architecture,
                    MachineOptions{limit, options.machine_observers, report, options.run_ahead});
  if (machine && options.machine_built) options.machine_built(*machine);
  UntimedRunner untimed(limit, [&](std::uint64_t groups) { report(0, groups); });

  std::vector<ExecutionObserver*> observers = options.execution_observers;
  std::optional<TraceWriter> trace;
  if (options.trace) {
    const TraceHeader header{result.workload, result.parameters, result.hashes, job.program,
                             job.launches};
    observers.push_back(&trace.emplace(*options.trace, header));
  }

  const std::vector<Buffer> memory = job.memory();
  for (const Launch& launch : job.launches) {
    current = &launch;
    Executor executor(job.program, launch, memory, observers);
    if (machine && options.run_launch) {
      result.add_launch(launch.name, options.run_launch(*machine, executor));
    } else if (machine) {
      const bool may_skip =
          job.timing_plan && job.timing_plan->kernels_without_effect.contains(launch.kernel);
      result.add_launch(launch.name, machine->run(executor, may_skip ? options.sample_budget : 0));
    } else {
      untimed.run(executor);
      result.add_launch(launch.name,
                        {.instructions = untimed.instructions() - result.total.instructions});
    }
    result.saturations += executor.saturations();
  }
  if (trace) trace->finish(result.saturations);
}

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

/// Watching a second run, on the same machine, means that one which passes pays nothing for this.
void find_writers(const Job& job, const RunOptions& options, RunResult& result) {
  std::vector<Mismatch>& mismatches = result.check.mismatches;
  if (mismatches.empty() || !can_load_again(job.workload)) return;
  try {
    Job again = Job::prepare(job.workload, library_folder());
    if (again.hashes != job.hashes) return;
    LastWriters writers(again, mismatches);
    RunResult unused{.architecture = result.architecture, .mode = result.mode};
    simulate(again,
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

void RunResult::add_launch(const std::string& name, const Statistics& statistics) {
  if (launches.empty() || launches.back().name != name) launches.push_back({name, {}});
  launches.back().statistics += statistics;
  total += statistics;
}

Job load_job(const std::string& name_or_path, const std::vector<std::string>& settings, Mode mode) {
  Workload workload = Workload::load(name_or_path, workloads_folder());
  for (const std::string& setting : settings) workload.set(Assignment::parse("-p", setting));
  return Job::prepare(workload, library_folder(), mode == Mode::timing);
}

Architecture load_architecture(const std::string& name_or_path,
                               const std::vector<std::string>& settings) {
  Architecture architecture = Architecture::load(name_or_path, presets_folder());
  for (const std::string& setting : settings) architecture.set(Assignment::parse("--set", setting));
  architecture.validate();
  return architecture;
}

RunResult run(Job& job, const Architecture& architecture, const RunOptions& options) {
  RunResult result{job.workload.name, job.workload.parameters, job.hashes, architecture,
                   options.mode};
  const bool values = options.mode != Mode::timing;
  if (values == job.timing_plan.has_value())
    throw std::logic_error("the job was loaded for another mode");
  // Loading is no part of the reference's time.
  if (auto* library = dynamic_cast<ReferenceLibrary*>(job.host.get()); library != nullptr && values)
    library->load();
  const double before_reference = cpu_seconds();
  if (values) set_expectations(job);
  const double before_simulation = cpu_seconds();
  if (values && job.host != nullptr)
    result.reference_seconds = before_simulation - before_reference;
  simulate(job, options, result);
  result.cpu_seconds = cpu_seconds() - before_simulation;
  if (values) result.check = check_outputs(job);
  result.metrics = job.metrics();
  find_writers(job, options, result);
  return result;
}

}  // namespace hdcsim
