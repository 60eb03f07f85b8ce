// A comparison's tables and sentences, for both the terminal and the page.
#pragma once

#include "sim/report/page.hpp"
#include "sim/tools/compare/side_by_side.hpp"

namespace hdcsim {

/// A row for each machine.
html::Table results_table(const SideBySide& comparison, std::size_t contest);
html::Table means_table(const SideBySide& comparison);

// A column for each machine.
html::Table moved_table(const SideBySide& comparison, std::size_t contest);
html::Table differences_table(const SideBySide& comparison);
/// The speed-up from making each resource ideal. It has no rows unless limits were found.
html::Table ideal_speedups_table(const SideBySide& comparison, std::size_t contest);

/// How each machine did against the baseline and why, then what else the reader should know.
std::vector<std::string> findings(const Contest& contest);

}  // namespace hdcsim
