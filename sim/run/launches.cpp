#include "sim/run/launches.hpp"

#include "isa/analysis/group_survey.hpp"
#include "isa/execution/untimed.hpp"
#include "traces/recorded/trace_writer.hpp"

namespace hdcsim {

void run_launches(const Launches& launches, const RunOptions& options, RunResult& result) {
  const double before = cpu_seconds();
  const std::uint64_t asked = options.max_cycles.value_or(launches.max_cycles);
  const std::uint64_t limit = asked == 0 ? ~std::uint64_t{0} : asked;
  const Launch* current = nullptr;
  std::size_t finished = 0;
  const auto report = [&](Cycle cycle, std::uint64_t groups) {
    if (options.progress) options.progress({*current, finished, launches.count, groups, cycle});
  };
  UntimedRunner untimed(limit, [&](std::uint64_t groups) { report(0, groups); });
  std::optional<Machine> machine;
  if (result.timed()) {
    machine.emplace(result.architecture,
                    MachineOptions{.max_cycles = limit,
                                   .observers = options.machine_observers,
                                   .progress = report,
                                   .run_ahead = options.run_ahead,
                                   .external_memory = options.external_memory});
    if (options.machine_built) options.machine_built(*machine);
  }

  const auto run_one = [&](LaunchSource& source) -> Statistics {
    if (!machine) return {.instructions = untimed.run(source)};
    if (options.run_launch) return options.run_launch(*machine, source);
    if (!launches.survey) return machine->run(source);
    // A group that is surveyed must not outrun the limit on cycles, even if it never ends.
    const std::uint64_t a_cycle = result.architecture.integer("cluster.cores") *
                                  result.architecture.integer("core.issue_width");
    const std::uint64_t most = std::min(limit, ~std::uint64_t{0} / a_cycle) * a_cycle;
    return machine->run(source, launches.survey(source.launch, most), options.sample_budget);
  };
  for (; finished < launches.count; ++finished) {
    const std::unique_ptr<LaunchSource> source = launches.open(finished);
    current = &source->launch;
    report(result.total.cycles, 0);
    const Statistics statistics = run_one(*source);
    result.add_launch(current->name, statistics);
    result.by_kernel[current->kernel] += statistics;
    result.saturations += source->saturations();
  }
  result.cpu_seconds = cpu_seconds() - before;
}

void run_launches(Job& job, const RunOptions& options, RunResult& result,
                  const std::function<void(const Launch&)>& before_each) {
  std::vector<ExecutionObserver*> observers = options.execution_observers;
  std::optional<TraceWriter> trace;
  if (options.trace) {
    const TraceHeader header{result.workload, result.parameters, result.hashes, job.program,
                             job.launches};
    observers.push_back(&trace.emplace(*options.trace, header));
  }
  const std::vector<Buffer> memory = job.memory();
  const auto open = [&](std::size_t i) {
    if (before_each) before_each(job.launches[i]);
    return std::make_unique<Executor>(job.program, job.launches[i], memory, observers,
                                      options.inexact);
  };
  const auto survey = [&](const Launch& launch, std::uint64_t limit) {
    const bool may_skip = job.timing_plan && job.timing_plan->skippable.contains(launch.kernel);
    return may_skip ? survey_of(job.program, launch, memory, limit) : Survey();
  };
  run_launches({job.launches.size(), open, job.max_cycles, survey}, options, result);
  if (trace) trace->finish(result.saturations);
}

}  // namespace hdcsim
