// A second model of one cluster, written from docs/timing.md in the most obvious way: it steps
// every cycle, and everything in it counts down. It has no DRAM, spills or swaps.
#pragma once

#include <compare>
#include <vector>

#include "isa/record.hpp"
#include "models/kernel/architecture.hpp"

namespace hdcsim::test {

struct Issue {
  Cycle cycle;
  std::uint32_t thread;
  std::uint32_t instruction;

  auto operator<=>(const Issue&) const = default;
};

struct PlainRun {
  Cycle cycles = 0;
  std::vector<Issue> issues;
};

/// Runs group 0.
PlainRun run_plainly(const Architecture& architecture, LaunchSource& source);

}  // namespace hdcsim::test
