#include "base/constant_text.hpp"
#include "sim/tools/sweep/reports.hpp"

namespace hdcsim::sweep {
namespace {

/// RFC 4180, with an apostrophe before text that a spreadsheet would take for a formula.
std::string csv_cell(const Constant& value) {
  std::string text = constant_text(value);
  if (!std::holds_alternative<std::string>(value)) return text;
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  if (start != std::string::npos && text.find_first_of("=+-@") == start) text.insert(0, "'");
  // Some locales split at semicolons or tabs.
  if (text.find_first_of(",;\t\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace

std::string csv_report(const Results& results) {
  std::string text;
  for (const std::string& column : results.columns) text += csv_cell(column) + ",";
  text.back() = '\n';
  for (const Row& row : results.rows) {
    for (const std::string& column : results.columns) {
      if (const auto cell = row.cells.find(column); cell != row.cells.end())
        text += csv_cell(cell->second);
      text += ",";
    }
    text.back() = '\n';
  }
  return text;
}

}  // namespace hdcsim::sweep
