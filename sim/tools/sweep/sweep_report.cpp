#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/report/charts.hpp"
#include "sim/run/installation.hpp"
#include "sim/tools/summary/figures.hpp"
#include "sim/tools/summary/run_report.hpp"
#include "sim/tools/sweep/results.hpp"

namespace hdcsim::sweep {
namespace {

using report::Report;
using report::Shown;
using report::Table;

/// Four digits of a float, and no commas, so that a value can go back on a command line.
std::string short_text(const Row& row, const std::string& column) {
  const auto cell = row.cells.find(column);
  if (cell == row.cells.end()) return "";
  const auto* real = std::get_if<double>(&cell->second);
  return real != nullptr ? fmt::format("{:.4g}", *real) : constant_text(cell->second);
}

/// A large number is grouped by commas, unless it is to stand as short_text has it.
Table table_of(const Results& results, const std::vector<std::size_t>& rows,
               const std::vector<std::string>& columns, bool grouped = true) {
  Table table{.columns = {columns.begin(), columns.end()}};
  for (const std::size_t index : rows) {
    const Row& row = results.rows[index];
    std::vector<report::Cell>& cells = table.rows.emplace_back();
    for (const std::string& column : columns) {
      const std::optional<double> number = row.number(column);
      cells.push_back(grouped && number ? report::cell(row.cells.at(column))
                                        : report::Cell{short_text(row, column), number});
    }
  }
  return table;
}

/// "200 points: 190 ok, 10 invalid. Within the constraints: 12."
std::string tally_text(const Results& results) {
  std::map<Outcome::Status, std::size_t> counts;
  for (const Row& row : results.rows) ++counts[row.status];
  std::string text =
      fmt::format("{} point{}:", results.rows.size(), results.rows.size() == 1 ? "" : "s");
  for (const auto& [status, count] : counts) text += fmt::format(" {} {},", count, name_of(status));
  text.back() = '.';
  const std::size_t feasible = std::ranges::count(results.rows, true, &Row::feasible);
  if (results.constraints.empty() && feasible == counts[Outcome::Status::ok]) return text;
  return fmt::format("{} Within the constraints: {}.", text, feasible);
}

/// "least area_mm2, most accuracy"
std::string objectives_text(const Results& results) {
  std::string text;
  for (const Objective& objective : results.objectives) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", objective.maximise ? "most" : "least",
                        objective.column);
  }
  return text.empty() ? "no objective" : text;
}

/// Logarithmic, if the values are positive and span more than a decade.
report::Axis axis_of(const Results& results, const std::string& column) {
  std::string label = column;
  for (const RunFigure& figure : run_figures()) {
    if (figure.column != column || figure.label.empty()) continue;
    const bool bare = figure.unit.empty() || figure.unit == "%" || figure.unit == "x";
    label = figure.heading() + (bare ? "" : " in " + figure.unit);
  }
  std::vector<double> values;
  for (const Row& row : results.rows) {
    if (const auto number = row.number(column)) values.push_back(*number);
  }
  const auto [least, most] = std::ranges::minmax_element(values);
  return {label, !values.empty() && *least > 0 && *most > 10 * *least};
}

void add_plot(Report& report, const Plan& plan, const Results& results, const std::string& x,
              const std::string& y) {
  using Standing = report::Design::Standing;
  std::vector<report::Design> designs;
  for (std::size_t i = 0; i < results.rows.size(); ++i) {
    const Row& row = results.rows[i];
    if (row.status != Outcome::Status::ok || !row.number(x) || !row.number(y)) continue;
    const std::string tip = fmt::format("{}\n{} = {}, {} = {}", plan.label(i), x,
                                        short_text(row, x), y, short_text(row, y));
    const Standing off_front = row.feasible ? Standing::dominated : Standing::excluded;
    designs.push_back(
        {{*row.number(x), *row.number(y), tip}, row.pareto ? Standing::front : off_front});
  }
  if (designs.empty()) return;
  report.add(report::pareto_plot(fmt::format("{} against {}", y, x), axis_of(results, x),
                                 axis_of(results, y), designs),
             results.objectives.size() > 2
                 ? "The front is that of all the objectives, of which this shows two."
                 : "");
}

/// The first objective against each other one. A lone one is set against the other headline
/// columns.
void add_plots(Report& report, const Plan& plan, const Results& results) {
  if (results.objectives.empty()) return;
  const std::string& first = results.objectives.front().column;
  for (std::size_t i = 1; i < results.objectives.size(); ++i)
    add_plot(report, plan, results, first, results.objectives[i].column);
  if (results.objectives.size() > 1) return;
  const bool only_varied = results.headline.size() <= plan.axes().size() + 1;
  for (std::size_t i = only_varied ? 0 : plan.axes().size(); i < results.headline.size(); ++i) {
    if (results.headline[i] != first) add_plot(report, plan, results, results.headline[i], first);
  }
}

void add_front(Report& report, const Plan& plan, const Results& results) {
  report.heading("Pareto front");
  for (const std::string& constraint : results.constraints)
    report.paragraph("Constraint: " + constraint, Shown::on_page);
  Table table = table_of(results, results.front, results.headline, false);
  table.caption = "Pareto front: " + objectives_text(results);
  table.most_rows_in_text = 20;
  report.add(std::move(table), results.front.empty() ? Shown::on_page : Shown::everywhere);
  add_plots(report, plan, results);
}

/// Each reason once, with the first point that has it.
std::string failure_list(const Plan& plan, const Results& results,
                         const std::vector<std::size_t>& failed) {
  constexpr std::size_t kShown = 5;
  std::vector<std::string> reasons;
  std::string text = "Failures include";
  for (const std::size_t row : failed) {
    const std::string reason = short_text(results.rows[row], "reason");
    if (reasons.size() == kShown || std::ranges::count(reasons, reason) > 0) continue;
    reasons.push_back(reason);
    text += fmt::format("\n  {}: {}: {}", plan.label(row), name_of(results.rows[row].status),
                        reason.substr(0, reason.find('\n')));
  }
  return text;
}

void add_points(Report& report, const Plan& plan, const Results& results) {
  std::vector<std::size_t> ran;
  std::vector<std::size_t> failed;
  for (std::size_t i = 0; i < results.rows.size(); ++i) {
    const Outcome::Status status = results.rows[i].status;
    if (status != Outcome::Status::pruned)
      (status == Outcome::Status::ok ? ran : failed).push_back(i);
  }
  const auto columns_before = [&](const std::string& name) {
    return std::vector(results.columns.begin(), std::ranges::find(results.columns, name));
  };
  if (!failed.empty()) {
    std::vector<std::string> columns = columns_before("status");
    columns.insert(columns.end(), {"status", "reason"});
    report.heading("Failed points");
    report.add(table_of(results, failed, columns), Shown::on_page);
    if (results.front.empty()) report.paragraph("", Shown::in_text);  // sets it off from the tally
    report.paragraph(failure_list(plan, results, failed), Shown::in_text);
  }
  report.heading("Points");
  report.paragraph(
      "Energy and area are estimates. results.csv adds launches, stalls and utilisation.",
      Shown::on_page);
  report.add(table_of(results, ran, columns_before("reason")), Shown::on_page);
}

/// A warning without its numbers, which may differ at every point.
std::string wording_of(std::string warning) {
  std::erase_if(warning, [](char c) { return (c >= '0' && c <= '9') || c == ',' || c == '.'; });
  return warning;
}

/// Each once, as the first point that has it puts it.
void add_warnings(Report& report, const Plan& plan, const Results& results) {
  std::map<std::string, std::set<std::size_t>> warned_rows;
  for (std::size_t row = 0; row < results.rows.size(); ++row) {
    for (const std::string& warning : results.rows[row].warnings)
      warned_rows[wording_of(warning)].insert(row);
  }
  for (std::size_t row = 0; row < results.rows.size(); ++row) {
    for (const std::string& warning : results.rows[row].warnings) {
      const std::set<std::size_t>& rows = warned_rows.at(wording_of(warning));
      if (row != *rows.begin()) continue;
      report.warn(fmt::format(
          "{} (at {}{})", warning, plan.label(row),
          rows.size() == 1 ? "" : fmt::format(", and likewise at {} more", rows.size() - 1)));
    }
  }
}

void warn_of_unlike_points(Report& report, const Results& results) {
  const auto values_of = [&](const std::string& column) {
    std::set<std::string> values;
    for (const Row& row : results.rows) values.insert(short_text(row, column));
    values.erase("");
    return values;
  };
  const std::set<std::string> technologies = values_of("estimate.technology");
  if (technologies.size() > 1 && values_of("technology").empty()) {
    report.warn(fmt::format("the points differ in technology: {}. --technology gives them all one.",
                            fmt::join(technologies, ", ")));
  }
  if (const auto memories = values_of("estimate.memory");
      memories.size() > 1 && memories.contains("host"))
    report.warn(std::string(kSomeUseHosts));
}

void add_unused_note(Report& report, const Results& results) {
  const auto noted = std::ranges::count_if(results.rows, [](const Row& row) {
    return row.cells.contains("notes") && !constant_text(row.cells.at("notes")).empty();
  });
  if (noted == 0) return;
  report.note(
      fmt::format("Note: at {} of {} points the program makes poor use of the machine, "
                  "so the ranking may be the program's. See the column `notes`.",
                  noted, results.rows.size()));
}

Table settings_table(const Request& request) {
  Table table{.columns = {"Setting", "Value"}};
  const auto add = [&](const std::string& name, const std::vector<std::string>& values) {
    for (const std::string& value : values)
      table.rows.push_back({{.text = name}, {.text = value, .code = true}});
  };
  add("Architecture", {request.architecture});
  add("Architecture parameter", request.architecture_settings);
  add("Workload parameter", request.workload_settings);
  if (request.fitting.machine) add("Fitted to", {request.fitting.machine->name});
  if (request.fitting.tune) add("Fit", {"tuned"});
  add("Varied", request.varied);
  if (!request.points.empty()) add("Points", {request.points});
  if (request.sample)
    add("Sample", {fmt::format("{} points, seed {}", *request.sample, request.sample_seed)});
  return table;
}

}  // namespace

Report sweep_report(const Plan& plan, const Results& results) {
  Report report{fmt::format("Sweep of {}", fmt::join(plan.request().suite, ", ")),
                tally_text(results), version()};
  report.paragraph(report.subtitle, Shown::in_text);
  add_front(report, plan, results);
  add_points(report, plan, results);
  add_warnings(report, plan, results);
  warn_of_unlike_points(report, results);
  add_unused_note(report, results);
  report.heading("Settings");
  report.add(settings_table(plan.request()), Shown::on_page);

  report.data.push_back(Json::list_of(results.columns));
  for (const Row& row : results.rows) {
    Json values;
    for (const std::string& column : results.columns) {
      const auto cell = row.cells.find(column);
      values.push_back(cell == row.cells.end() ? Json() : cell->second);
    }
    report.data.push_back(std::move(values));
  }
  return report;
}

}  // namespace hdcsim::sweep
