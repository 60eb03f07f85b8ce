#pragma once

#include "sim/report/report.hpp"
#include "sim/tools/profile/analysis.hpp"

namespace hdcsim {

/// The report of `run` and `replay`.
report::Report run_report(const Study& study);

}  // namespace hdcsim
