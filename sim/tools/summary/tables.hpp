// The tables of a report, made once for both the terminal and the page. `at` is the place of the
// run in the JSON report: "" for a run on its own.
#pragma once

#include "sim/report/page.hpp"
#include "sim/tools/profile/analysis.hpp"

namespace hdcsim {

html::Cell time_cell(double seconds, std::string pointer = "");
html::Cell energy_cell(double joules, std::string pointer = "");
html::Cell area_cell(double square_mm, std::string pointer = "");
html::Cell speedup_cell(double speedup, std::string pointer = "");
html::Cell metric_cell(const std::string& name, const Constant& value, const std::string& at);
/// Short, and indented by its depth in macros. Its tip is the whole line.
html::Cell source_cell(const ProfiledLine& line);

/// "passed", "FAILED" or "not checked".
std::string check_text(const CheckResult& check);

html::Table cost_table(const Estimate& estimate, const std::string& at);
html::Table limits_table(const std::vector<Limit>& limits, const std::string& at);

/// The `most` lines with the most cycles, in the order of the source. No line is kept without the
/// one that used its macro.
std::vector<std::size_t> hottest_lines(const Profile& profile, std::size_t most);
html::Table source_table(const Study& study, std::size_t most, const std::string& at);

/// In columns, under its headings.
std::string table_text(const html::Table& table);

/// The parts of the text report that come from the analysis.
std::string cost_text(const Estimate& estimate);
std::string profile_text(const Study& study);

}  // namespace hdcsim
