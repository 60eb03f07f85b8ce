// The default input of `raven`.
#pragma once

#include "workloads/shipped/raven/puzzles.hpp"

namespace hdcsim {

/// Three attributes with values from 0 to 9, each under a rule of its own. The candidates are all
/// the mixtures of right and wrong values, so that they alone give nothing away.
std::vector<Puzzle> seeded_puzzles(std::int64_t seed, std::size_t count);

}  // namespace hdcsim
