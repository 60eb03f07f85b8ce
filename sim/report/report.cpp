#include "sim/report/report.hpp"

#include <algorithm>

#include "sim/report/numbers.hpp"

namespace hdcsim::report {

Cell cell(const Json& value, std::string_view unit, std::string pointer) {
  if (value.is_null()) return {};
  const Constant held = value.constant();
  if (const auto* words = std::get_if<std::string>(&held)) return {*words};
  const auto* integer = std::get_if<std::int64_t>(&held);
  const double number = integer != nullptr ? static_cast<double>(*integer) : std::get<double>(held);
  const bool is_count = integer != nullptr && *integer >= 0 && unit.empty();
  return {is_count ? with_commas(*integer) : number_text(number, unit), number, std::move(pointer),
          unit == "%" ? number : 0};
}

bool Table::is_numeric(std::size_t column) const {
  return std::ranges::any_of(rows,
                             [&](const auto& row) { return row.at(column).value.has_value(); });
}

void Report::heading(std::string words) {
  blocks.push_back({Prose{Prose::Kind::heading, std::move(words)}, Shown::on_page});
}
void Report::paragraph(std::string words, Shown shown) {
  blocks.push_back({Prose{Prose::Kind::paragraph, std::move(words)}, shown});
}
void Report::note(std::string words, Shown shown) {
  blocks.push_back({Prose{Prose::Kind::note, std::move(words)}, shown});
}
void Report::warn(const std::string& sentence, Shown shown) {
  blocks.push_back({Prose{Prose::Kind::warning, "Warning: " + sentence}, shown});
}
void Report::add(Figures figures, Shown shown) { blocks.push_back({std::move(figures), shown}); }
void Report::add(Table table, Shown shown) { blocks.push_back({std::move(table), shown}); }
void Report::add(Chart chart, std::string caption) {
  chart.caption = std::move(caption);
  blocks.push_back({std::move(chart), Shown::on_page});
}

std::string to_json(const Report& report) { return report.data.dump(2) + "\n"; }

}  // namespace hdcsim::report
