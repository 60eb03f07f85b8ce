// First-order estimates of a machine's area, and of the energy that a run takes on it. They rank
// machines; they do not predict silicon. docs/architectures.md has the formulas.
#pragma once

#include <string>
#include <vector>

#include "models/kernel/architecture.hpp"
#include "models/kernel/statistics.hpp"
#include "models/physical/technology.hpp"

namespace hdcsim {

/// All the units of one kind together.
struct UnitEstimate {
  std::string name;
  double joules = 0;  ///< its activity and its leakage
  double square_mm = 0;
};

struct Estimate {
  std::string technology;
  std::string technology_hash;
  double joules = 0;
  double leakage_joules = 0;  ///< the part of `joules` that time takes, not activity
  double square_mm = 0;
  std::vector<UnitEstimate> units;  ///< the same ones in the same order for every machine
};

/// With empty statistics, gives the area alone.
Estimate estimate(const Architecture& architecture, const Statistics& statistics,
                  const Technology& technology);

}  // namespace hdcsim
