#pragma once

#include "models/kernel/architecture.hpp"
#include "models/kernel/clock.hpp"
#include "models/kernel/options.hpp"

namespace hdcsim {

/// What every block of one machine is built with.
struct Context {
  const Architecture& architecture;
  const MachineOptions& options;
  Statistics& statistics;
  Clock& clock;
  std::uint32_t cluster = 0;  ///< that the block is in
  std::uint32_t actor = 0;    ///< its number in the clock, if it acts by itself
};

}  // namespace hdcsim
