#include <fmt/core.h>

#include "sim/tools/compare/comparison_tables.hpp"
#include "sim/tools/summary/tables.hpp"

namespace hdcsim {
namespace {

std::string titled(const std::string& title, const html::Table& table) {
  return table.rows.empty() ? "" : title + "\n" + table_text(table) + "\n";
}

}  // namespace

std::string comparison_text(const SideBySide& comparison) {
  const std::string& baseline = comparison.machines[0].name;
  // These can be many, so they come first and the results stay on the screen.
  std::string text = comparison.differences().empty()
                         ? "No parameter differs.\n\n"
                         : titled("Parameters that differ", differences_table(comparison));
  for (std::size_t i = 0; i < comparison.contests.size(); ++i) {
    text += titled(comparison.contests[i].name, results_table(comparison, i));
    for (const std::string& sentence : findings(comparison.contests[i])) text += sentence + "\n";
    text += "\n";
    text += titled("Stalls that moved: the average core's time, less that on " + baseline,
                   moved_table(comparison, i));
    text += titled("Speed-up with one resource made ideal", ideal_speedups_table(comparison, i));
  }
  if (comparison.contests.size() > 1)
    text += titled("Geometric means, against " + baseline, means_table(comparison));
  return text + fmt::format("Energy and area are estimates at {}.\n",
                            comparison.contests[0].runs[0].analysis.estimate.value().technology);
}

}  // namespace hdcsim
