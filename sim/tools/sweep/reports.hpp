// A sweep's results for scripts, the terminal and the browser.
#pragma once

#include "sim/tools/sweep/results.hpp"

namespace hdcsim::sweep {

std::string csv_report(const Results& results);
std::string text_report(const Plan& plan, const Results& results);
std::string html_report(const Plan& plan, const Results& results);

/// A cell for people, with four digits of a float.
std::string short_text(const Row& row, const std::string& column);
/// "200 points: 190 ok, 10 invalid. 12 meet the constraints."
std::string tally_text(const Results& results);
/// "least area_mm2, most accuracy"
std::string objectives_text(const Results& results);

}  // namespace hdcsim::sweep
