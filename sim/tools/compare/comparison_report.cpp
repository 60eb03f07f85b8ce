#include "sim/tools/compare/comparison_report.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "base/ratio.hpp"
#include "sim/report/numbers.hpp"
#include "sim/run/installation.hpp"
#include "sim/tools/summary/check_text.hpp"
#include "sim/tools/summary/figures.hpp"
#include "sim/tools/summary/run_charts.hpp"
#include "sim/tools/summary/run_report.hpp"

namespace hdcsim {
namespace {

using report::Cell;
using report::cell;
using report::Report;
using report::Shown;
using report::Table;

/// A column for each machine from `first`, after those that `table` has.
Table by_machine(Table table, const Contest& contest, std::size_t first = 0) {
  for (std::size_t machine = first; machine < contest.runs.size(); ++machine)
    table.columns.emplace_back(contest.runs[machine].result.architecture.name);
  return table;
}

Table means_table(const SideBySide& comparison) {
  Table table{"Geometric means, against " + comparison.machines[0].name,
              {"Machine", "Speed-up", "Energy (est.)"}};
  for (std::size_t machine = 0; machine < comparison.machines.size(); ++machine) {
    const std::string at = fmt::format("/machines/{}", machine);
    table.rows.push_back({cell(comparison.machines[machine].name),
                          cell(comparison.speedup(machine), "x", at + "/speedup"),
                          cell(comparison.energy_ratio(machine), "x", at + "/energy_ratio")});
  }
  return table;
}

Table results_table(const Contest& contest) {
  constexpr std::size_t kMostMetrics = 3;  // the JSON has the rest
  Table table{contest.name};
  for (std::size_t machine = 0; machine < contest.runs.size(); ++machine) {
    const Study& run = contest.runs[machine];
    const std::string at = contest.pointer(machine);
    std::vector<Cell>& row = table.rows.emplace_back();
    const auto add = [&](const std::string& heading, Cell value) {
      if (machine == 0) table.columns.emplace_back(heading);
      row.push_back(std::move(value));
    };
    add("Machine", cell(run.result.architecture.name));
    for (const RunFigure& figure : run_figures()) {
      if (figure.label.empty() || figure.source == RunFigure::Source::program) continue;
      add(figure.heading(), figure.cell(run, at));
      if (figure.key == "seconds")
        add("Speed-up", cell(contest.speedup(machine), "x", at + "/speedup"));
    }
    if (const Query& query = run.analysis.query; query.counted) {
      add("A query", cell(query.seconds, "s", at + "/estimate/query_seconds"));
      add("Its energy", cell(query.joules, "J", at + "/estimate/query_joules"));
    }
    add("Check", cell(check_verdict(run.result.check)));
    for (std::size_t i = 0; i < std::min(run.result.metrics.size(), kMostMetrics); ++i) {
      const auto& [name, value] = run.result.metrics[i];
      add(name, cell(value, "", fmt::format("{}/metrics/{}", at, name)));
    }
    row.resize(table.columns.size());
  }
  return table;
}

Table program_table(const Contest& contest) {
  Table table = by_machine({"What the program did", {"Figure"}}, contest);
  for (const RunFigure& figure : run_figures()) {
    if (figure.label.empty() || figure.source != RunFigure::Source::program) continue;
    std::vector<Cell>& row = table.rows.emplace_back(1, cell(figure.heading()));
    for (std::size_t machine = 0; machine < contest.runs.size(); ++machine)
      row.push_back(figure.cell(contest.runs[machine], contest.pointer(machine)));
  }
  return table;
}

std::string verdict(const Contest& contest, std::size_t machine) {
  const Study& baseline = contest.runs[0];
  const Study& run = contest.runs[machine];
  const auto area = [&](std::size_t of) { return contest.die(of).total(&DieUnit::square_mm); };
  std::string words =
      fmt::format("{} has {} the speed of {}, for about {} the energy and {} the area.",
                  run.result.architecture.name, number_text(contest.speedup(machine), "x"),
                  baseline.result.architecture.name,
                  number_text(ratio(contest.joules(machine), contest.joules(0)), "x"),
                  number_text(ratio(area(machine), area(0)), "x"));
  const double change = contest.seconds(machine) - contest.seconds(0);
  for (const std::size_t cause : contest.moved_causes(machine, machine + 1)) {
    const double moved = contest.moved_seconds(machine, cause);
    if (moved * change <= 0) continue;
    return words + fmt::format(" It {} most in {}: {}.", moved < 0 ? "gains" : "loses",
                               causes()[cause].name, number_text(std::abs(moved), "s"));
  }
  return words;
}

/// How each machine did against the baseline and why, then what else the reader should know.
void add_findings(Report& report, const Contest& contest) {
  for (std::size_t machine = 1; machine < contest.runs.size(); ++machine)
    report.paragraph(verdict(contest, machine));
  const RunResult& first = contest.runs[0].result;
  if (first.reference_seconds) {
    report.paragraph(fmt::format("The native reference took {} on the host.",
                                 number_text(*first.reference_seconds, "s")));
  }
  for (const Study& run : contest.runs) {
    for (const Mismatch& mismatch : run.result.check.mismatches) {
      report.paragraph(
          fmt::format("Wrong result on {}: {}.", run.result.architecture.name, describe(mismatch)));
    }
    for (const std::string& sentence : notes_of(run.result))
      report.paragraph(fmt::format("On {}, {}", run.result.architecture.name, sentence));
  }
}

Table moved_table(const Contest& contest) {
  Table table = by_machine({"Stalls that moved: the average core's time, less that on " +
                                contest.runs[0].result.architecture.name,
                            {"Cause"}},
                           contest, 1);
  for (const std::size_t cause : contest.moved_causes(1, contest.runs.size())) {
    std::vector<Cell>& row = table.rows.emplace_back(1, cell(causes()[cause].name));
    for (std::size_t machine = 1; machine < contest.runs.size(); ++machine) {
      const double moved = contest.moved_seconds(machine, cause);
      row.push_back(cell(moved, "s", contest.pointer(machine) + "/moved_seconds/" + row[0].text));
      if (moved > 0) row.back().text.insert(0, 1, '+');
    }
  }
  return table;
}

Table ideal_speedups_table(const Contest& contest) {
  Table table = by_machine({"Speed-up with one resource made ideal", {"Made ideal"}}, contest);
  for (std::size_t machine = 0; machine < contest.runs.size(); ++machine) {
    const auto& limits = contest.runs[machine].analysis.limits;
    for (std::size_t i = 0; limits && i < limits->size(); ++i) {
      const Limit& limit = (*limits)[i];
      auto row = std::ranges::find(table.rows, limit.resource,
                                   [](const auto& cells) { return cells[0].text; });
      if (row == table.rows.end()) row = table.rows.emplace(row, table.columns.size());
      row->front() = cell(limit.resource);
      (*row)[machine + 1] =
          cell(limit.speedup, "x",
               fmt::format("{}/profile/limits/{}/speedup", contest.pointer(machine), i));
    }
  }
  return table;
}

/// The lines of instructions that take a noticeable time on any machine. A macro's line is one
/// row, however many lines use it.
Table lines_table(const Contest& contest) {
  constexpr double kLeastShare = 0.03;
  struct Row {
    ProfiledLine source;
    std::vector<std::uint64_t> cycles;  ///< by machine
  };
  std::map<std::pair<std::string, std::uint32_t>, Row> rows;
  for (std::size_t machine = 0; machine < contest.runs.size(); ++machine) {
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
  Table table = by_machine(
      {"The average core's time on the lines that take most", {"Line", "Source"}}, contest);
  for (const auto& [place, row] : rows) {
    std::vector<Cell> cells{cell(row.source.place()), source_cell(row.source)};
    for (std::size_t machine = 0; machine < contest.runs.size(); ++machine) {
      const RunResult& result = contest.runs[machine].result;
      cells.push_back(
          cell(ratio(result.seconds(row.cycles[machine]), result.architecture.cores()), "s"));
      cells.back().bar = ratio(row.cycles[machine], sum(result.total.breakdown));
    }
    if (std::ranges::max(cells, {}, &Cell::bar).bar >= kLeastShare)
      table.rows.push_back(std::move(cells));
  }
  return table;
}

void add_contest(Report& report, const Contest& contest, const std::vector<std::string>& warnings) {
  const auto add_unless_empty = [&](Table table, Shown shown = Shown::everywhere) {
    if (!table.rows.empty()) report.add(std::move(table), shown);
  };
  report.heading(contest.name);
  report.add(results_table(contest));
  add_findings(report, contest);
  for (const std::string& sentence : warnings) report.warn(sentence);
  report.add(time_by_cause(contest), "The average core's time, by cause.");
  add_unless_empty(moved_table(contest));
  add_unless_empty(ideal_speedups_table(contest));
  report.add(program_table(contest));
  report.add(energy_by_unit(contest), "By unit, leakage included.");
  if (!contest.runs[0].analysis.profile) return;
  add_unless_empty(lines_table(contest), Shown::on_page);
  std::vector<const Study*> studies;
  studies.reserve(contest.runs.size());
  for (const Study& run : contest.runs) studies.push_back(&run);
  add_roofline(report, studies);
  for (const Study& run : contest.runs) {
    report.add(causes_over_time(
        fmt::format("{} on {}: stalls over time", contest.name, run.result.architecture.name),
        run));
  }
}

void add_differences(Report& report, const SideBySide& comparison) {
  report.heading("Parameters that differ");
  Table table = by_machine({"Parameters that differ", {"Parameter"}}, comparison.contests[0]);
  for (const std::size_t place : comparison.differences()) {
    table.rows.emplace_back(1, cell(comparison.machines[0].parameters()[place].key));
    for (const Architecture& machine : comparison.machines)
      table.rows.back().push_back(cell(machine.parameters()[place].text()));
  }
  if (table.rows.empty()) return report.paragraph("No parameter differs.");
  report.add(std::move(table));
}

}  // namespace

Report comparison_report(const SideBySide& comparison) {
  const std::vector<Contest>& contests = comparison.contests;
  const std::string estimates =
      fmt::format("Energy and area are estimates at {}.", comparison.technologies());
  Report report{
      contests.size() == 1 ? contests[0].name : fmt::format("{} workloads", contests.size()),
      fmt::format("The baseline is {}. {}", comparison.machines[0].name, estimates), version()};
  for (const Architecture& machine : comparison.machines)
    report.title += (&machine == comparison.machines.data() ? " on " : ", ") + machine.name;
  if (contests.size() > 1) report.add(means_table(comparison));
  for (const Contest& contest : contests)
    add_contest(report, contest,
                &contest == contests.data() ? comparison.warnings() : std::vector<std::string>());
  report.heading("Area");
  report.add(area_by_unit(contests[0]));
  report.paragraph(estimates, Shown::in_text);
  add_differences(report, comparison);
  report.data = comparison_json(comparison);
  return report;
}

}  // namespace hdcsim
