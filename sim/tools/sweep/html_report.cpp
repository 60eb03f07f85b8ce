#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/report/charts.hpp"
#include "sim/run/installation.hpp"
#include "sim/tools/sweep/reports.hpp"

namespace hdcsim::sweep {
namespace {

html::Cell cell_of(const Row& row, const std::string& column) {
  const std::optional<double> number = row.number(column);
  if (!number) return html::text(short_text(row, column));
  const auto* integer = std::get_if<std::int64_t>(&row.cells.at(column));
  return integer != nullptr && *integer >= 0 ? html::count(*integer) : html::number(*number);
}

html::Table table_of(const Results& results, const std::vector<std::size_t>& rows,
                     const std::vector<std::string>& columns) {
  html::Table table{columns};
  for (const std::size_t row : rows) {
    std::vector<html::Cell>& cells = table.rows.emplace_back();
    for (const std::string& column : columns) cells.push_back(cell_of(results.rows[row], column));
  }
  return table;
}

/// Logarithmic, if the values are positive and span more than a decade.
html::Axis axis_of(const Results& results, const std::string& column) {
  const std::map<std::string, std::string> labels{{"seconds", "Time (s)"},
                                                  {"cycles", "Time (cycles)"},
                                                  {"energy_j", "Estimated energy (J)"},
                                                  {"area_mm2", "Estimated area (mm²)"},
                                                  {"accuracy", "Accuracy (fraction)"}};
  std::vector<double> values;
  for (const Row& row : results.rows) {
    if (const auto number = row.number(column)) values.push_back(*number);
  }
  std::ranges::sort(values);
  return {labels.contains(column) ? labels.at(column) : column,
          !values.empty() && values.front() > 0 && values.back() > 10 * values.front()};
}

void add_plot(html::Page& page, const Plan& plan, const Results& results, const std::string& x,
              const std::string& y) {
  using Standing = html::Design::Standing;
  std::vector<html::Design> designs;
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
  page.chart(html::pareto_plot(fmt::format("{} against {}", y, x), axis_of(results, x),
                               axis_of(results, y), designs),
             results.objectives.size() > 2
                 ? "The front is that of all the objectives, of which this shows two."
                 : "");
}

/// The first objective against each other one. A lone one is set against the other headline
/// columns.
void add_plots(html::Page& page, const Plan& plan, const Results& results) {
  if (results.objectives.empty()) return;
  const std::string& first = results.objectives.front().column;
  for (std::size_t i = 1; i < results.objectives.size(); ++i)
    add_plot(page, plan, results, first, results.objectives[i].column);
  if (results.objectives.size() > 1) return;
  const bool only_varied = results.headline.size() <= plan.axes().size() + 1;
  for (std::size_t i = only_varied ? 0 : plan.axes().size(); i < results.headline.size(); ++i) {
    if (results.headline[i] != first) add_plot(page, plan, results, results.headline[i], first);
  }
}

html::Table settings_table(const Request& request) {
  html::Table table{{"Setting", "Value"}};
  const auto add = [&](const std::string& name, const std::vector<std::string>& values) {
    for (const std::string& value : values)
      table.rows.push_back({html::text(name), html::code(value)});
  };
  add("Architecture", {request.architecture});
  add("Architecture parameter", request.architecture_settings);
  add("Workload parameter", request.workload_settings);
  add("Varied", request.varied);
  if (request.sample)
    add("Sample", {fmt::format("{} points, seed {}", *request.sample, request.sample_seed)});
  add("Technology of the estimates", {request.technology.name});
  return table;
}

}  // namespace

std::string html_report(const Plan& plan, const Results& results) {
  html::Page page("Sweep of " + plan.request().subject, fmt::format("hdcsim {}", version()));
  page.paragraph(tally_text(results));
  page.heading("Pareto front");
  page.paragraph(fmt::format("Objectives: {}.", objectives_text(results)));
  if (!results.constraints.empty())
    page.paragraph(fmt::format("Constraints: {}.", fmt::join(results.constraints, "; ")));
  add_plots(page, plan, results);
  if (!results.front.empty()) page.table(table_of(results, results.front, results.headline));

  std::vector<std::size_t> ran;
  std::vector<std::size_t> failed;
  for (std::size_t i = 0; i < results.rows.size(); ++i)
    (results.rows[i].status == Outcome::Status::ok ? ran : failed).push_back(i);
  const auto columns_before = [&](const std::string& name) {
    return std::vector(results.columns.begin(), std::ranges::find(results.columns, name));
  };
  if (!failed.empty()) {
    std::vector<std::string> columns = columns_before("cycles");
    columns.emplace_back("reason");
    page.heading("Failed points");
    page.table(table_of(results, failed, columns));
  }
  page.heading("Points");
  page.paragraph(
      "Energy and area are estimates. results.csv adds launches, stalls and utilisation.");
  page.table(table_of(results, ran, columns_before("reason")));
  page.heading("Settings");
  page.table(settings_table(plan.request()));
  return page.html();
}

}  // namespace hdcsim::sweep
