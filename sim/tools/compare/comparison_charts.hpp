// Bars that set machines side by side.
#pragma once

#include "sim/report/report.hpp"
#include "sim/tools/compare/side_by_side.hpp"

namespace hdcsim {

report::Chart time_by_cause(const Contest& contest);
report::Chart energy_by_unit(const Contest& contest);
report::Chart area_by_unit(const Contest& contest);

}  // namespace hdcsim
