#pragma once

#include "sim/report/report.hpp"
#include "sim/tools/sweep/results.hpp"

namespace hdcsim::sweep {

/// Its data is the rows of results.csv.
report::Report sweep_report(const Plan& plan, const Results& results);

}  // namespace hdcsim::sweep
