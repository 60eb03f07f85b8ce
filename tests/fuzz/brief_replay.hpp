// Gives a machine the records that a trace's reader let through.
#pragma once

#include "base/error.hpp"
#include "models/machine/machine.hpp"
#include "tests/fuzz/targets.hpp"

namespace hdcsim::fuzz {

inline void replay_briefly(LaunchSource& source) {
  static const Architecture small = [] {
    Architecture architecture;
    for (const char* setting :
         {"clusters=1", "cluster.cores=2", "llc.bytes=16384", "dram.channels=1"})
      architecture.set(Assignment::parse("--set", setting));
    return architecture;
  }();
  try {
    Machine(small, {.max_cycles = 5000}).run(source);
  } catch (const ProgramFault& fault) {
    require(fault.what()[0] != '\0', "a fault has a message");
  }
}

}  // namespace hdcsim::fuzz
