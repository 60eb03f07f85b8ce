// Loads what a point runs, and takes the fingerprint that tells whether a stored result still
// holds.
#pragma once

#include "sim/tools/sweep/plan.hpp"

namespace hdcsim::sweep {

/// What a point runs. Its hash is the same on every machine, unless the workload file or its
/// assembly reads the machine's sizes.
struct Inputs {
  struct Member {
    Subject subject;
    std::optional<Job> job;  ///< none for a trace
    std::string hash;        ///< of the trace, or the workload file, parameters, assembly and data
  };

  /// Reads everything afresh. It tunes only jobs that are `to_run`.
  static Inputs load(const Plan& plan, std::size_t row, bool to_run = false);

  std::vector<Member> suite;
  std::string refusal;  ///< why one could not be loaded
  std::string hash;     ///< of all
};

/// Identifies the running program's bytes, since two builds of one version can differ in timing.
const std::string& build_hash();

/// Changes with anything that could change the point's result.
std::string fingerprint(const Plan& plan, std::size_t row, const std::string& inputs_hash);

}  // namespace hdcsim::sweep
