#pragma once

#include "models/kernel/clock.hpp"
#include "models/machine/machine.hpp"

namespace hdcsim {

/// What every block of one machine is built with.
struct Context {
  const Architecture& architecture;
  const MachineOptions& options;
  Statistics& statistics;
  Clock& clock;
};

}  // namespace hdcsim
