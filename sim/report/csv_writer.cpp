#include "sim/report/report.hpp"

namespace hdcsim::report {
namespace {

/// RFC 4180, with an apostrophe before text that a spreadsheet would take for a formula.
std::string csv_field(const Constant& value) {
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

std::string to_csv(const Report& report) {
  std::string text;
  for (const Json& row : report.data.list()) {
    for (const Json& value : row.list())
      text += (value.is_null() ? "" : csv_field(value.constant())) + ",";
    text.back() = '\n';
  }
  return text;
}

}  // namespace hdcsim::report
