// A whole machine in a SystemC simulation of its own. This header needs no SystemC.
#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <vector>

#include "isa/record.hpp"
#include "models/kernel/architecture.hpp"
#include "models/kernel/observer.hpp"
#include "models/kernel/statistics.hpp"

namespace hdcsim {

class ExternalMemory;

struct MachineOptions {
  Cycle max_cycles = std::numeric_limits<Cycle>::max();
  std::vector<MachineObserver*> observers;
  /// Called now and then with a core's cycle and the number of groups that have finished.
  std::function<void(Cycle, std::uint64_t)> progress;

  // These two change how the simulation is carried out, and must never change its result.
  bool run_ahead = true;  ///< false: every instruction waits for its turn, in SystemC's own time
  bool build_in_reverse = false;

  ExternalMemory* external_memory = nullptr;
};

class Machine {
 public:
  explicit Machine(const Architecture& architecture, MachineOptions options = {});
  ~Machine();

  /// Runs a launch from the cycle in which the last one ended. Throws ProgramFault.
  /// With a `budget` of instructions and lines, a launch of several times that is sampled.
  Statistics run(LaunchSource& source, std::uint64_t budget = 0);

  /// Of all launches so far, without estimates for groups that were left out.
  [[nodiscard]] const Statistics& statistics() const;
  [[nodiscard]] const Architecture& architecture() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace hdcsim
