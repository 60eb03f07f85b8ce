#pragma once

#include "sim/report/report.hpp"
#include "sim/tools/compare/side_by_side.hpp"

namespace hdcsim {

/// The answer first, then the reasons, and last the parameters that differ.
report::Report comparison_report(const SideBySide& comparison);

// Its data, and the bars that set the machines side by side.
Json comparison_json(const SideBySide& comparison);
report::Chart time_by_cause(const Contest& contest);
report::Chart energy_by_unit(const Contest& contest);
report::Chart area_by_unit(const Contest& contest);

}  // namespace hdcsim
