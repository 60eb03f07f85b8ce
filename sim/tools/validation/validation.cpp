#include "sim/tools/validation/validation.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "base/file.hpp"
#include "base/text.hpp"
#include "workloads/data/csv_scanner.hpp"
#include "workloads/job/fields.hpp"

namespace hdcsim {
namespace {

constexpr int kTablesFormat = 1;

Constant constant_of(const std::string& cell) {
  if (std::int64_t integer = 0; parse_all(cell, integer)) return integer;
  if (double real = 0; parse_all(cell, real)) return real;
  return cell;
}

ValidationPoint simulate_row(const Node& table, const CsvRow& header, const CsvRow& cells,
                             const std::filesystem::path& folder) {
  constexpr std::size_t kLongestShown = 24;
  ValidationPoint point;
  Constants row;
  bool labelled = true;
  for (std::size_t i = 0; i < header.cells.size(); ++i) {
    const std::string column = cell_text(header.cells[i]);
    const std::string cell = cell_text(cells.cells[i]);
    row[column] = constant_of(cell);
    if (column == "fitted" || column == "gap") labelled = false;  // details follow these
    if (!labelled || column.starts_with("cycles") || column == table.at("measured").text())
      continue;
    point.label +=
        fmt::format("{}{}={}", i == 0 ? "" : " ", column,
                    cell.size() > kLongestShown ? cell.substr(0, kLongestShown) + "..." : cell);
  }
  if (row.contains("name")) point.label = cell_text(cells.cells[0]);
  point.measured = real_field(table.at("measured"), row);
  point.scored = table.find("scored") == nullptr || real_field(table.at("scored"), row) != 0;
  point.upper_bound = table.find("upper_bound") != nullptr;
  point.simulated = table.find("accesses") != nullptr   ? run_access_row(table, row)
                    : table.find("requests") != nullptr ? run_request_row(table, row)
                    : table.find("circuit") != nullptr  ? build_circuit_row(table, row)
                    : table.find("unit") != nullptr     ? price_unit_row(table, row)
                    : table.find("cell") != nullptr
                        ? sample_cell_row(table, row)
                        : run_workload_row(table, row, folder / "probes");
  return point;
}

ValidationTable simulate_table(const Node& node, const std::filesystem::path& folder) {
  node.allow_only({"name", "source", "role", "architecture", "accesses", "workload", "parameters",
                   "baseline", "figure", "measured", "scored", "target", "file", "circuit", "unit",
                   "cell", "requests", "upper_bound"});
  ValidationTable table{node.at("name").text(),     node.at("architecture").text(),
                        node.at("source").text(),   node.at("role").text(),
                        node.at("measured").text(), real_field(node.at("target"), {})};
  const std::filesystem::path path =
      folder / "tables" / (node.text_or("file", table.name) + ".csv");
  const std::string text = read_text(path);
  CsvScanner scanner(text, ',');
  CsvRow header;
  scanner.next(header);
  for (CsvRow cells; scanner.next(cells);) {
    if (cells.cells.size() != header.cells.size())
      throw InputError({path.string(), cells.line}, "this row is not as wide as the header");
    table.points.push_back(simulate_row(node, header, cells, folder));
  }
  if (table.ranked().empty()) throw InputError({path.string()}, "there are no rows to score");
  return table;
}

}  // namespace

std::vector<ValidationPoint> ValidationTable::ranked() const {
  std::vector<ValidationPoint> scored = points;
  std::erase_if(scored, [](const ValidationPoint& point) { return !point.scored; });
  std::ranges::stable_sort(scored, {},
                           [](const ValidationPoint& point) { return -std::abs(point.error()); });
  return scored;
}

double ValidationTable::mean_error() const {
  const std::vector<ValidationPoint> scored = ranked();
  double total = 0;
  for (const ValidationPoint& point : scored) total += std::abs(point.error());
  return total / static_cast<double>(scored.size());
}

std::vector<ValidationTable> validate(const std::filesystem::path& folder,
                                      const std::vector<std::string>& names) {
  const Node listed = read_document(folder / "tables.toml", kTablesFormat).root.at("tables");
  std::vector<std::string> known;
  for (const Node& node : listed.list()) known.push_back(node.at("name").text());
  for (const std::string& name : names) {
    if (std::ranges::count(known, name) == 0)
      throw InputError(fmt::format("unknown table '{}'{}", name, suggestion(name, known)));
  }
  std::vector<ValidationTable> tables;
  for (const Node& node : listed.list()) {
    if (names.empty() || std::ranges::count(names, node.at("name").text()) > 0)
      tables.push_back(simulate_table(node, folder));
  }
  return tables;
}

}  // namespace hdcsim
