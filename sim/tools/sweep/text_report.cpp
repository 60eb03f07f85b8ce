#include <algorithm>

#include <fmt/core.h>

#include "base/constant_text.hpp"
#include "sim/tools/sweep/reports.hpp"

namespace hdcsim::sweep {
namespace {

std::string front_table(const Results& results) {
  constexpr std::size_t kShown = 20;
  const std::size_t shown = std::min(results.front.size(), kShown);
  std::vector<std::string> lines(shown + 1);
  for (const std::string& column : results.headline) {
    std::vector<std::string> cells{column};
    for (std::size_t i = 0; i < shown; ++i)
      cells.push_back(short_text(results.rows[results.front[i]], column));
    const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size();
    for (std::size_t i = 0; i <= shown; ++i) lines[i] += fmt::format("  {:>{}}", cells[i], width);
  }
  std::string text = fmt::format("\nPareto front: {}\n", objectives_text(results));
  for (const std::string& line : lines) text += line + "\n";
  if (results.front.size() > shown)
    text += fmt::format("  and {} more\n", results.front.size() - shown);
  return text;
}

/// Each reason once, with the first point that has it.
std::string failure_list(const Plan& plan, const Results& results) {
  constexpr std::size_t kShown = 5;
  std::vector<std::string> reasons;
  std::string text;
  for (std::size_t i = 0; i < results.rows.size() && reasons.size() < kShown; ++i) {
    const Row& row = results.rows[i];
    const std::string reason = short_text(row, "reason");
    if (row.status == Outcome::Status::ok || std::ranges::count(reasons, reason) > 0) continue;
    reasons.push_back(reason);
    text += fmt::format("  {}: {}: {}\n", plan.label(i), name_of(row.status),
                        reason.substr(0, reason.find('\n')));
  }
  return text.empty() ? "" : "\nFailures include\n" + text;
}

}  // namespace

std::string short_text(const Row& row, const std::string& column) {
  const auto cell = row.cells.find(column);
  if (cell == row.cells.end()) return "";
  const auto* real = std::get_if<double>(&cell->second);
  return real != nullptr ? fmt::format("{:.4g}", *real) : constant_text(cell->second);
}

std::string tally_text(const Results& results) {
  std::map<Outcome::Status, std::size_t> counts;
  for (const Row& row : results.rows) ++counts[row.status];
  std::string text =
      fmt::format("{} point{}:", results.rows.size(), results.rows.size() == 1 ? "" : "s");
  for (const auto& [status, count] : counts) text += fmt::format(" {} {},", count, name_of(status));
  text.back() = '.';
  if (results.constraints.empty()) return text;
  return fmt::format("{} Within the constraints: {}.", text,
                     std::ranges::count(results.rows, true, &Row::feasible));
}

std::string objectives_text(const Results& results) {
  std::string text;
  for (const Objective& objective : results.objectives) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", objective.maximise ? "most" : "least",
                        objective.column);
  }
  return text.empty() ? "no objective" : text;
}

std::string text_report(const Plan& plan, const Results& results) {
  return tally_text(results) + "\n" + (results.front.empty() ? "" : front_table(results)) +
         failure_list(plan, results);
}

}  // namespace hdcsim::sweep
