// One point's outcome over several workloads.
#pragma once

#include "sim/tools/sweep/outcome.hpp"

namespace hdcsim::sweep {

/// Each one's figures under its name, and under their own names the geometric means.
Outcome of_suite(const std::vector<std::string>& operands, const std::vector<Outcome>& members);

}  // namespace hdcsim::sweep
