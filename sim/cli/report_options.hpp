// The options that `run`, `replay` and `compare` share for their reports.
#pragma once

#include "sim/cli/command.hpp"
#include "sim/tools/profile/analysis.hpp"

namespace hdcsim {

/// A command's own options, and then `--json`, `--html`, `--profile` and `--technology`.
std::vector<Option> with_report_options(std::vector<Option> options);

/// Refuses bad ones before the run.
StudyOptions study_options(const Invocation& call, Mode mode);

using MakeReport = std::function<std::string()>;

/// Writes those that were asked for. The text gives way to one that goes to stdout.
void write_reports(const Invocation& call, const MakeReport& text, const MakeReport& json,
                   const MakeReport& page);
void write_reports(const Invocation& call, const Study& study);

}  // namespace hdcsim
