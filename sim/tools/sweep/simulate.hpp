// Runs one point, and turns its result into the figures of a row.
#pragma once

#include "sim/tools/sweep/outcome.hpp"
#include "sim/tools/sweep/plan.hpp"

namespace hdcsim::sweep {

/// Bad input and a fault of the program become the outcome's status and reason.
Outcome simulate_point(const Plan& plan, std::size_t row);

}  // namespace hdcsim::sweep
