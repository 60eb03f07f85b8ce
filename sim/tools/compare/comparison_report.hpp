#pragma once

#include "sim/report/report.hpp"
#include "sim/tools/compare/side_by_side.hpp"

namespace hdcsim {

/// The answer first, then the reasons, and last the parameters that differ.
report::Report comparison_report(const SideBySide& comparison);
/// Its data.
Json comparison_json(const SideBySide& comparison);

}  // namespace hdcsim
