// The options that commands share for their reports.
#pragma once

#include "sim/cli/command.hpp"
#include "sim/report/report.hpp"
#include "sim/tools/profile/analysis.hpp"

namespace hdcsim {

/// A command's own options, and then `--json`, `--html`, `--profile` and `--technology`.
std::vector<Option> with_report_options(std::vector<Option> options);

Technology technology_of(const Invocation& call);

/// Refuses bad ones before the run.
StudyOptions study_options(const Invocation& call, Mode mode);

/// In the formats that were asked for. The text gives way to one that goes to stdout.
void write_report(const Invocation& call, const report::Report& report);

}  // namespace hdcsim
