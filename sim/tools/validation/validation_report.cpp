// The validation's result as text and as JSON.
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "sim/run/installation.hpp"
#include "sim/tools/summary/reports.hpp"
#include "sim/tools/validation/validation.hpp"

namespace hdcsim {

std::string validation_text(const std::vector<ValidationTable>& tables, bool every_point) {
  constexpr std::size_t kWorstShown = 3;
  std::string text;
  for (const ValidationTable& table : tables) {
    std::vector<ValidationPoint> shown = every_point ? table.points : table.ranked();
    if (!every_point && shown.size() > kWorstShown) shown.resize(kWorstShown);
    text += fmt::format("{} on {}, in {}{}\n{:>14}{:>14}{:>9}\n", table.name, table.architecture,
                        table.unit, shown.size() < table.points.size() ? ": the worst points" : "",
                        "measured", "simulated", "error");
    for (const ValidationPoint& point : shown) {
      text += fmt::format("{:>14.3f}{:>14.3f}{:>+8.1f}%  {}{}\n", point.measured, point.simulated,
                          100 * point.error(), point.label, point.scored ? "" : " (not scored)");
    }
    text += '\n';
  }
  text += fmt::format("{:<30}{:<14}{:>7}{:>12}{:>8}{:>8}\n", "Table", "role", "points",
                      "mean error", "worst", "target");
  for (const ValidationTable& table : tables) {
    text += fmt::format("{:<30}{:<14}{:>7}{:>11.1f}%{:>+7.1f}%{:>7.0f}%{}\n", table.name,
                        table.role, table.ranked().size(), 100 * table.mean_error(),
                        100 * table.ranked().front().error(), 100 * table.target,
                        table.mean_error() > table.target ? "  missed" : "");
  }
  return text;
}

std::string validation_json(const std::vector<ValidationTable>& tables) {
  using Json = nlohmann::ordered_json;
  Json listed = Json::array();
  for (const ValidationTable& table : tables) {
    Json points = Json::array();
    for (const ValidationPoint& p : table.points) {
      points.push_back({{"label", p.label},
                        {"measured", p.measured},
                        {"simulated", p.simulated},
                        {"error", p.error()},
                        {"scored", p.scored}});
    }
    listed.push_back({{"name", table.name},
                      {"architecture", table.architecture},
                      {"source", table.source},
                      {"role", table.role},
                      {"unit", table.unit},
                      {"mean_error", table.mean_error()},
                      {"target", table.target},
                      {"points", points}});
  }
  return Json{{"schema", kJsonSchema}, {"version", version()}, {"tables", listed}}.dump(2) + "\n";
}

}  // namespace hdcsim
