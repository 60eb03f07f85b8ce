#include <algorithm>

#include <fmt/core.h>

#include "sim/report/charts.hpp"
#include "sim/report/numbers.hpp"
#include "sim/run/installation.hpp"
#include "sim/tools/validation/validation.hpp"

namespace hdcsim {
namespace {

using report::Cell;
using report::cell;
using report::Shown;
using report::Table;

Cell error_cell(double error) { return {fmt::format("{:+.1f}%", 100 * error), error}; }

Table points_table(const ValidationTable& source, const std::vector<ValidationPoint>& points) {
  const auto exact = [](double value) { return Cell{fmt::format("{:.3f}", value), value}; };
  Table table{fmt::format("{} on {}, in {}{}", source.name, source.architecture, source.unit,
                          points.size() < source.points.size() ? ": the worst points" : ""),
              {{"measured", 12}, {"simulated", 12}, {"error", 7}, ""}};
  for (const ValidationPoint& point : points) {
    table.rows.push_back({exact(point.measured), exact(point.simulated), error_cell(point.error()),
                          cell(point.label + (point.scored ? "" : " (not scored)"))});
  }
  return table;
}

Table errors_table(const std::vector<ValidationTable>& sources) {
  Table table{"",
              {{"Table", 28}, {"role", 13}, "points", "mean error", {"worst", 6}, "target", ""},
              Table::Layout::flush};
  for (const ValidationTable& source : sources) {
    const std::vector<ValidationPoint> ranked = source.ranked();
    table.rows.push_back({cell(source.name),
                          cell(source.role),
                          cell(ranked.size()),
                          cell(source.mean_error(), "%"),
                          error_cell(ranked.front().error()),
                          {fmt::format("{:.0f}%", 100 * source.target), source.target},
                          cell(source.mean_error() > source.target ? "missed" : "")});
  }
  return table;
}

report::Chart scatter_plot(const ValidationTable& table) {
  using enum report::Series::Mark;
  std::vector<report::Series> series{{"No error", line, "#888888"},
                                     {"Not scored", ring, report::colour(0)},
                                     {"Scored", dot, report::colour(0)}};
  double low = table.points[0].measured;
  double high = low;
  for (const ValidationPoint& point : table.points) {
    low = std::min({low, point.measured, point.simulated});
    high = std::max({high, point.measured, point.simulated});
    series[point.scored ? 2 : 1].points.push_back(
        {point.measured, point.simulated, point.label + ": " + error_cell(point.error()).text});
  }
  series[0].points = {{low, low}, {high, high}};
  return report::plot(
      fmt::format("{}: {} mean error", table.name, number_text(table.mean_error(), "%")),
      {"Measured " + table.unit, true}, {"Simulated " + table.unit, true}, series);
}

Json table_json(const ValidationTable& table) {
  Json json = Json::Object{{"name", table.name},     {"architecture", table.architecture},
                           {"source", table.source}, {"role", table.role},
                           {"unit", table.unit},     {"mean_error", table.mean_error()},
                           {"target", table.target}};
  for (const ValidationPoint& point : table.points) {
    json["points"].push_back(Json::Object{{"label", point.label},
                                          {"measured", point.measured},
                                          {"simulated", point.simulated},
                                          {"error", point.error()},
                                          {"scored", point.scored}});
  }
  return json;
}

}  // namespace

report::Report validation_report(const std::vector<ValidationTable>& tables, bool every_point) {
  constexpr std::size_t kWorstShown = 3;
  report::Report report{"hdcsim against hardware", "Point at a mark to see which it is.",
                        version()};
  report.data =
      Json::Object{{"schema", kJsonSchema}, {"version", version()}, {"tables", Json::List{}}};
  // A page is read from its top, and a terminal shows the end.
  report.add(errors_table(tables), Shown::on_page);
  for (const ValidationTable& table : tables) {
    std::vector<ValidationPoint> worst = table.ranked();
    worst.resize(std::min(worst.size(), kWorstShown));
    report.heading(table.name);
    report.add(scatter_plot(table),
               fmt::format("On {}, {}. Source: {}.", table.architecture, table.role, table.source));
    report.add(points_table(table, table.points), every_point ? Shown::everywhere : Shown::on_page);
    if (!every_point) report.add(points_table(table, worst), Shown::in_text);
    report.data["tables"].push_back(table_json(table));
  }
  report.add(errors_table(tables), Shown::in_text);
  return report;
}

}  // namespace hdcsim
