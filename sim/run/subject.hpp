// A workload or a trace that is timed on one machine or on many, and fitted to each.
#pragma once

#include "sim/run/run.hpp"

namespace hdcsim {

/// What `--fit` and `--tune` ask for.
struct Fitting {
  std::optional<Architecture> machine;  ///< in place of the one that runs the program
  bool tune = false;

  /// Throws InputError if it cannot be done in that mode.
  void check(Mode mode) const;
};

/// Each function reads it afresh, since a run changes a job's buffers, and throws InputError.
struct Subject {
  std::string operand;                ///< a shipped workload's name, or a path
  std::vector<std::string> settings;  ///< a workload's NAME=VALUE
  bool trace = false;
  Fitting fitting;

  /// A workload, with its buffers whole unless it may be `in_parts`. Tuning simulates each fit in
  /// the mode, and within the limit, of `options`.
  [[nodiscard]] Job load(const Architecture& architecture, const RunOptions& options,
                         bool in_parts = false) const;

  /// Also throws ProgramFault.
  [[nodiscard]] RunResult simulate(const Architecture& architecture,
                                   const RunOptions& options = {}) const;
};

/// A setting goes to each workload that has the parameter, and is refused if none has.
std::vector<Subject> subjects_of(const std::vector<std::string>& operands,
                                 const std::vector<std::string>& settings, const Fitting& fitting);

}  // namespace hdcsim
