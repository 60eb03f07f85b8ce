#include "sim/tools/compare/comparison_tables.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "base/largest_first.hpp"
#include "base/ratio.hpp"
#include "sim/tools/summary/reports.hpp"
#include "sim/tools/summary/tables.hpp"

namespace hdcsim {
namespace {

html::Table by_machine(const std::string& corner, const SideBySide& comparison) {
  html::Table table{{corner}};
  for (const Architecture& machine : comparison.machines) table.columns.push_back(machine.name);
  return table;
}

/// The causes that moved at all on machines `first` and up to `end`, those that moved most first.
std::vector<std::size_t> moved_causes(const Contest& contest, std::size_t first, std::size_t end) {
  const auto movement = [&](std::size_t cause) {
    double most = 0;
    for (std::size_t machine = first; machine < end; ++machine)
      most = std::max(most, std::abs(contest.moved_seconds(machine, cause)));
    return most;
  };
  std::vector<std::size_t> shown;
  for (std::size_t cause = 0; cause < causes().size(); ++cause) {
    if (movement(cause) > 0) shown.push_back(cause);
  }
  sort_largest_first(shown, movement);
  return shown;
}

std::string verdict(const Contest& contest, std::size_t machine) {
  const Study& baseline = contest.runs[0];
  const Study& run = contest.runs[machine];
  const auto against = [&](double Estimate::* figure) {
    return speedup_cell(ratio(run.analysis.estimate.value().*figure,
                              baseline.analysis.estimate.value().*figure))
        .text;
  };
  std::string words = fmt::format(
      "{} has {} the speed of {}, for about {} the energy and {} the area.",
      run.result.architecture.name, speedup_cell(contest.speedup(machine)).text,
      baseline.result.architecture.name, against(&Estimate::joules), against(&Estimate::square_mm));
  const double change = contest.seconds(machine) - contest.seconds(0);
  for (const std::size_t cause : moved_causes(contest, machine, machine + 1)) {
    const double moved = contest.moved_seconds(machine, cause);
    if (moved * change <= 0) continue;
    return words + fmt::format(" It {} most in {}: {}.", moved < 0 ? "gains" : "loses",
                               causes()[cause].name, duration_text(std::abs(moved)));
  }
  return words;
}

}  // namespace

html::Table results_table(const SideBySide& comparison, std::size_t contest) {
  constexpr std::size_t kMostMetrics = 3;  // the JSON has the rest
  const Contest& entry = comparison.contests[contest];
  html::Table table{
      {"Machine", "Cycles", "Time", "Speed-up", "Energy (est.)", "Area (est.)", "Check"}};
  const std::size_t first_metric = table.columns.size();
  for (const auto& [name, value] : entry.runs[0].result.metrics) {
    if (table.columns.size() < first_metric + kMostMetrics) table.columns.push_back(name);
  }
  for (std::size_t machine = 0; machine < entry.runs.size(); ++machine) {
    const auto& [result, analysis] = entry.runs[machine];
    const std::string at = comparison.pointer(contest, machine);
    std::vector<html::Cell> row{
        html::text(result.architecture.name),
        html::count(result.total.cycles, at + "/cycles"),
        time_cell(entry.seconds(machine), at + "/seconds"),
        speedup_cell(entry.speedup(machine), at + "/speedup"),
        energy_cell(analysis.estimate.value().joules, at + "/estimate/joules"),
        area_cell(analysis.estimate.value().square_mm, at + "/estimate/square_mm"),
        html::text(check_text(result.check))};
    for (const auto& [name, value] : result.metrics) row.push_back(metric_cell(name, value, at));
    row.resize(table.columns.size());
    table.rows.push_back(std::move(row));
  }
  return table;
}

html::Table means_table(const SideBySide& comparison) {
  html::Table table{{"Machine", "Speed-up", "Energy (est.)"}};
  for (std::size_t machine = 0; machine < comparison.machines.size(); ++machine) {
    const std::string at = fmt::format("/machines/{}", machine);
    table.rows.push_back({html::text(comparison.machines[machine].name),
                          speedup_cell(comparison.speedup(machine), at + "/speedup"),
                          speedup_cell(comparison.energy_ratio(machine), at + "/energy_ratio")});
  }
  return table;
}

html::Table moved_table(const SideBySide& comparison, std::size_t contest) {
  const Contest& entry = comparison.contests[contest];
  html::Table table = by_machine("Cause", comparison);
  table.columns.erase(table.columns.begin() + 1);
  for (const std::size_t cause : moved_causes(entry, 1, entry.runs.size())) {
    const std::string name(causes()[cause].name);
    std::vector<html::Cell> row{html::text(name)};
    for (std::size_t machine = 1; machine < entry.runs.size(); ++machine) {
      const double moved = entry.moved_seconds(machine, cause);
      row.push_back(
          time_cell(moved, comparison.pointer(contest, machine) + "/moved_seconds/" + name));
      if (moved > 0) row.back().text.insert(0, 1, '+');
    }
    table.rows.push_back(std::move(row));
  }
  return table;
}

html::Table differences_table(const SideBySide& comparison) {
  html::Table table = by_machine("Parameter", comparison);
  for (const std::size_t place : comparison.differences()) {
    std::vector<html::Cell> row{html::text(comparison.machines[0].parameters()[place].key)};
    for (const Architecture& machine : comparison.machines)
      row.push_back(html::text(machine.parameters()[place].text()));
    table.rows.push_back(std::move(row));
  }
  return table;
}

html::Table ideal_speedups_table(const SideBySide& comparison, std::size_t contest) {
  html::Table table = by_machine("Made ideal", comparison);
  for (std::size_t machine = 0; machine < comparison.machines.size(); ++machine) {
    const auto& limits = comparison.contests[contest].runs[machine].analysis.limits;
    for (std::size_t i = 0; limits && i < limits->size(); ++i) {
      const Limit& limit = (*limits)[i];
      auto row = std::ranges::find(table.rows, limit.resource,
                                   [](const auto& cells) { return cells[0].text; });
      if (row == table.rows.end()) row = table.rows.emplace(row, table.columns.size());
      row->front() = html::text(limit.resource);
      (*row)[machine + 1] = speedup_cell(
          limit.speedup,
          fmt::format("{}/profile/limits/{}/speedup", comparison.pointer(contest, machine), i));
    }
  }
  return table;
}

std::vector<std::string> findings(const Contest& contest) {
  std::vector<std::string> sentences;
  for (std::size_t machine = 1; machine < contest.runs.size(); ++machine)
    sentences.push_back(verdict(contest, machine));
  const RunResult& first = contest.runs[0].result;
  if (first.reference_seconds) {
    sentences.push_back(fmt::format("The native reference took {} on the host.",
                                    duration_text(*first.reference_seconds)));
  }
  if (!first.replay_exact) {
    sentences.push_back(
        "These replays are approximate. Timing steered the recorded run, first at " +
        first.timing_dependence);
  }
  for (const Study& run : contest.runs) {
    for (const Mismatch& mismatch : run.result.check.mismatches) {
      sentences.push_back(
          fmt::format("Wrong result on {}: {}.", run.result.architecture.name, describe(mismatch)));
    }
  }
  return sentences;
}

}  // namespace hdcsim
