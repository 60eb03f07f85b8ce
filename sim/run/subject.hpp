// A workload or a trace that is to be timed more than once.
#pragma once

#include "sim/run/replay.hpp"

namespace hdcsim {

struct Subject {
  std::string operand;                ///< a shipped workload's name, or a path
  std::vector<std::string> settings;  ///< a workload's NAME=VALUE
  bool trace = false;

  /// Loads it afresh, since a run changes a job's buffers. Throws InputError or ProgramFault.
  [[nodiscard]] RunResult simulate(const Architecture& architecture,
                                   const RunOptions& options = {}) const {
    if (trace) return replay(operand, architecture, options);
    Job job = load_job(operand, settings, options.mode);
    return run(job, architecture, options);
  }
};

}  // namespace hdcsim
