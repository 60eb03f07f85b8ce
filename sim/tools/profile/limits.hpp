// What limits a run, found by making one resource ideal at a time and simulating again.
#pragma once

#include "sim/run/subject.hpp"

namespace hdcsim {

struct Limit {
  std::string resource;
  std::string description;            ///< of it when ideal
  std::vector<std::string> settings;  ///< the KEY=VALUE that make it so
  Cycle cycles = 0;
  double speedup = 1;  ///< a little below 1 where only the order of events has changed
};

/// One for each resource that the run used and that could be better, the largest speed-up first.
std::vector<Limit> find_limits(const Subject& subject, const RunResult& result,
                               const RunOptions& options);

}  // namespace hdcsim
