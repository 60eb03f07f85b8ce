// The sections of a run's report that come from its profile: source lines, banks and limits.
#pragma once

#include "sim/report/report.hpp"
#include "sim/tools/profile/analysis.hpp"

namespace hdcsim {

void add_profile(report::Report& report, const Study& study);

/// Short, and indented by its depth in macros. Its tip is the whole line.
report::Cell source_cell(const ProfiledLine& line);

}  // namespace hdcsim
