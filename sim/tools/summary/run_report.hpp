#pragma once

#include "sim/report/report.hpp"
#include "sim/tools/profile/analysis.hpp"

namespace hdcsim {

/// A warning for reports that set machines side by side.
inline constexpr std::string_view kSomeUseHosts =
    "some of the machines keep their data in a host's memory, which their area leaves out.";

/// The report of `run` and `replay`.
report::Report run_report(const Study& study);

/// What makes the run's results doubtful, a sentence each. Every report repeats these.
std::vector<std::string> warnings_of(const Study& study);
/// Sentences on where the program leaves most of the machine unused.
std::vector<std::string> notes_of(const RunResult& result);

/// The part of its data that is the same whenever the run is repeated.
Json run_json(const Study& study);
/// The rest, which stands under `host`.
Json host_json(const RunResult& result);
/// A path keeps only its last part, so that how it was spelt changes nothing.
Json parameters_json(const std::vector<Parameter>& parameters);

/// Its section on energy, area and clock, and what there is to warn of in those.
void add_cost(report::Report& report, const Study& study);
std::vector<std::string> physical_warnings(const Study& study);

/// Its sections on source lines, banks and limits.
void add_profile(report::Report& report, const Study& study);

/// Short, and indented by its depth in macros. Its tip is the whole line.
report::Cell source_cell(const ProfiledLine& line);

}  // namespace hdcsim
