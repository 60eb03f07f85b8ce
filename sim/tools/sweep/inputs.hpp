// Loads what a point runs, and takes the fingerprint that tells whether a stored result still
// holds.
#pragma once

#include "sim/tools/sweep/plan.hpp"

namespace hdcsim::sweep {

/// The part of a point that does not depend on the machine.
struct Inputs {
  /// Reads everything afresh.
  static Inputs load(const Plan& plan, std::size_t row);

  std::optional<Job> job;  ///< none for a trace, or after a refusal
  std::string refusal;     ///< why it could not be loaded
  std::string hash;        ///< of the trace, or the workload file, parameters, assembly and data
};

/// Identifies the running program's bytes, since two builds of one version can differ in timing.
const std::string& build_hash();

/// Changes with anything that could change the point's result.
std::string fingerprint(const Plan& plan, std::size_t row, const std::string& inputs_hash);

}  // namespace hdcsim::sweep
