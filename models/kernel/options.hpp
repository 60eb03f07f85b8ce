#pragma once

#include <functional>
#include <limits>
#include <vector>

#include "models/kernel/observer.hpp"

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

}  // namespace hdcsim
