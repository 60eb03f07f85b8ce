#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/ratio.hpp"
#include "sim/tools/compare/comparison_tables.hpp"
#include "sim/tools/summary/run_charts.hpp"
#include "sim/tools/summary/tables.hpp"

namespace hdcsim {
namespace {

using html::Page;

html::Chart time_stacks(const Contest& contest) {
  double longest = 0;
  for (std::size_t machine = 0; machine < contest.runs.size(); ++machine)
    longest = std::max(longest, contest.seconds(machine));
  const ScaledUnit unit(longest, "s");
  std::vector<StallBar> bars;
  bars.reserve(contest.runs.size());
  for (const auto& [result, analysis] : contest.runs) {
    bars.push_back({result.architecture.name, result.total.breakdown,
                    ratio(result.seconds(1) / unit.size, result.architecture.cores())});
  }
  return stall_stacks(contest.name + ": where the time went", "Time (" + unit.name + ")", bars);
}

html::Chart unit_stacks(const std::string& title, const std::string& axis_label,
                        const Contest& contest, double UnitEstimate::* figure, double unit_size) {
  std::vector<std::string> bars;
  std::vector<html::Layer> layers;
  for (const auto& [result, analysis] : contest.runs) {
    bars.push_back(result.architecture.name);
    const std::vector<UnitEstimate>& units = analysis.estimate.value().units;
    for (std::size_t unit = 0; unit < units.size(); ++unit) {
      if (unit == layers.size()) layers.push_back({units[unit].name, html::colour(unit)});
      layers[unit].values.push_back(units[unit].*figure / unit_size);
    }
  }
  return html::stacked_bars(title, axis_label, bars, layers);
}

html::Chart energy_stacks(const Contest& contest) {
  double most = 0;
  for (const Study& run : contest.runs) most = std::max(most, run.analysis.estimate.value().joules);
  const ScaledUnit unit(most, "J");
  return unit_stacks(contest.name + ": estimated energy", "Energy (" + unit.name + ")", contest,
                     &UnitEstimate::joules, unit.size);
}

/// The lines of instructions that take a noticeable time on any machine. A macro's line is one
/// row, however many lines use it.
html::Table lines_table(const Contest& contest) {
  constexpr double kLeastShare = 0.03;
  struct Row {
    ProfiledLine source;
    std::vector<std::uint64_t> cycles;  ///< by machine
  };
  html::Table table{{"Line", "Source"}};
  std::map<std::pair<std::string, std::uint32_t>, Row> rows;
  for (std::size_t machine = 0; machine < contest.runs.size(); ++machine) {
    table.columns.push_back(contest.runs[machine].result.architecture.name);
    const std::vector<ProfiledLine>& lines = contest.runs[machine].analysis.profile.value().lines;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const ProfiledLine& line = lines[i];
      if (i + 1 < lines.size() && lines[i + 1].depth > line.depth) continue;
      Row& row = rows[{line.file, line.line}];
      row.source = {line.file, line.line, line.text};
      row.cycles.resize(contest.runs.size());
      row.cycles[machine] += sum(line.breakdown);
    }
  }
  for (const auto& [place, row] : rows) {
    std::vector<html::Cell> cells{html::text(row.source.place()), source_cell(row.source)};
    for (std::size_t machine = 0; machine < contest.runs.size(); ++machine) {
      const RunResult& result = contest.runs[machine].result;
      cells.push_back(
          time_cell(ratio(result.seconds(row.cycles[machine]), result.architecture.cores())));
      cells.back().bar = ratio(row.cycles[machine], sum(result.total.breakdown));
    }
    if (std::ranges::max(cells, {}, &html::Cell::bar).bar >= kLeastShare)
      table.rows.push_back(std::move(cells));
  }
  return table;
}

void add_table(Page& page, const std::string& introduction, const html::Table& table) {
  if (table.rows.empty()) return;
  page.paragraph(introduction);
  page.table(table);
}

void add_contest(Page& page, const SideBySide& comparison, std::size_t index) {
  const Contest& contest = comparison.contests[index];
  page.heading(contest.name);
  page.table(results_table(comparison, index));
  for (const std::string& sentence : findings(contest)) page.paragraph(sentence);
  page.chart(time_stacks(contest), "The average core's time, by cause.");
  add_table(
      page,
      fmt::format("The stalls that moved: each time less that on {}.", comparison.machines[0].name),
      moved_table(comparison, index));
  add_table(page, "The speed-up with one resource made ideal, found by simulating it.",
            ideal_speedups_table(comparison, index));
  add_table(page, "The average core's time on the lines that take most.", lines_table(contest));
  page.chart(energy_stacks(contest), "By unit, leakage included.");
  std::vector<const Study*> studies;
  studies.reserve(contest.runs.size());
  for (const Study& run : contest.runs) studies.push_back(&run);
  add_roofline(page, studies);
  for (const Study& run : contest.runs) {
    page.chart(causes_over_time(
        fmt::format("{} on {}: stalls over time", contest.name, run.result.architecture.name),
        run));
  }
}

}  // namespace

std::string comparison_page(const SideBySide& comparison) {
  std::vector<std::string> names;
  names.reserve(comparison.machines.size());
  for (const Architecture& machine : comparison.machines) names.push_back(machine.name);
  const Contest& first = comparison.contests[0];
  Page page(fmt::format("{} on {}",
                        comparison.contests.size() == 1
                            ? first.name
                            : fmt::format("{} workloads", comparison.contests.size()),
                        fmt::join(names, ", ")),
            fmt::format("The baseline is {}. Energy and area are estimates at {}.", names[0],
                        first.runs[0].analysis.estimate.value().technology));
  if (comparison.contests.size() > 1) {
    page.heading("Geometric means");
    page.table(means_table(comparison));
  }
  for (std::size_t i = 0; i < comparison.contests.size(); ++i) add_contest(page, comparison, i);
  page.heading("Area");
  page.chart(unit_stacks("Estimated area", "Area (mm\u00B2)", first, &UnitEstimate::square_mm, 1));
  page.heading("Parameters that differ");
  if (comparison.differences().empty()) {
    page.paragraph("None.");
  } else {
    page.table(differences_table(comparison));
  }
  return page.html();
}

}  // namespace hdcsim
