// Several machines on the same workloads or traces: the library behind `hdcsim compare`.
#pragma once

#include "sim/tools/profile/analysis.hpp"

namespace hdcsim {

/// One workload on each machine. The first machine is the baseline.
struct Contest {
  std::string name;
  std::vector<Study> runs;
  std::size_t earlier_runs = 0;  ///< of the workloads before it

  [[nodiscard]] double seconds(std::size_t machine) const;
  [[nodiscard]] double speedup(std::size_t machine) const;
  [[nodiscard]] const Die& die(std::size_t machine) const {
    return runs[machine].analysis.die.value();
  }
  [[nodiscard]] double joules(std::size_t machine) const;
  /// The time that the average core spent on a cause, less the baseline's. Over all causes these
  /// sum to the difference in `seconds`, whatever the clocks and the numbers of cores.
  [[nodiscard]] double moved_seconds(std::size_t machine, std::size_t cause) const;
  /// The causes that moved at all on machines `first` and up to `end`, those that moved most first.
  [[nodiscard]] std::vector<std::size_t> moved_causes(std::size_t first, std::size_t end) const;
  /// A run's place in the JSON report, where they stand workload by workload.
  [[nodiscard]] std::string pointer(std::size_t machine) const;
};

struct SideBySide {
  std::vector<Architecture> machines;  ///< each with a name of its own
  std::vector<Contest> contests;

  /// Geometric means over the workloads, against the baseline.
  [[nodiscard]] double speedup(std::size_t machine) const;
  [[nodiscard]] double energy_ratio(std::size_t machine) const;
  /// The places, in Architecture::parameters(), of those that are not the same on all machines.
  [[nodiscard]] std::vector<std::size_t> differences() const;
  /// "45nm", or "45nm for edge and 7nm for h100-sm".
  [[nodiscard]] std::string technologies() const;
  [[nodiscard]] bool mixes_technologies() const;
  /// Those of the runs, each after its workload's name, and its machine's unless all have it.
  [[nodiscard]] std::vector<std::string> warnings() const;
};

/// Throws InputError or ProgramFault.
SideBySide compare(const std::vector<Subject>& subjects, std::vector<Architecture> machines,
                   const RunOptions& options, const StudyOptions& wanted);

}  // namespace hdcsim
