// The loop over a run's launches, whether their records come from a program or from a trace.
#pragma once

#include "sim/run/run.hpp"

namespace hdcsim {

struct Launches {
  std::size_t count = 0;
  /// Each is opened just before it runs, and closed before the next.
  std::function<std::unique_ptr<LaunchSource>(std::size_t)> open;
  std::uint64_t max_cycles = 0;  ///< unless the options give another; 0 for no limit
  /// Gives a survey of a launch whose groups may be estimated from others. It is told how many
  /// instructions a group can have.
  std::function<Survey(const Launch&, std::uint64_t)> survey;
};

/// Runs them on `result.architecture`, or on no machine in functional mode, and adds them to it.
void run_launches(const Launches& launches, const RunOptions& options, RunResult& result);

/// Executes the job's program on its buffers, and records a trace if the options ask for one.
void run_launches(Job& job, const RunOptions& options, RunResult& result,
                  const std::function<void(const Launch&)>& before_each = {});

}  // namespace hdcsim
