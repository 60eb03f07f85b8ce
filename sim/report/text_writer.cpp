#include <algorithm>

#include <fmt/core.h>

#include "sim/report/numbers.hpp"
#include "sim/report/report.hpp"

namespace hdcsim::report {
namespace {

std::string bars_text(const Table& table) {
  constexpr double kFullBar = 40;
  std::vector<std::pair<std::string, double>> bars;
  for (const std::vector<Cell>& row : table.rows) {
    const double share = std::ranges::max_element(row, {}, &Cell::bar)->bar;
    if (share > 0) bars.emplace_back(row[0].text, share);
  }
  std::ranges::stable_sort(bars, [](const auto& a, const auto& b) { return a.second > b.second; });
  std::string text;
  for (const auto& [name, share] : bars) {
    const auto length = static_cast<std::size_t>(std::min(share, 1.0) * kFullBar);
    text += fmt::format("  {:<16}{:>7}{}{}\n", name, number_text(share, "%"),
                        length > 0 ? "  " : "", std::string(length, '#'));
  }
  return text;
}

std::string columns_text(const Table& table) {
  const std::size_t shown = std::min(table.rows.size(), table.most_rows_in_text);
  const std::string margin = table.layout == Table::Layout::flush ? "" : "  ";
  std::vector<std::string> lines(shown + 1);
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    const auto words = [&](std::size_t line) -> const std::string& {
      return line == 0 ? table.columns[column].heading : table.rows[line - 1].at(column).text;
    };
    std::size_t width = table.columns[column].width;
    for (std::size_t line = 0; line <= shown; ++line) width = std::max(width, words(line).size());
    const bool numeric = table.is_numeric(column);
    for (std::size_t line = 0; line <= shown; ++line) {
      const std::string padded = numeric ? fmt::format("{:>{}}", words(line), width)
                                         : fmt::format("{:<{}}", words(line), width);
      const bool is_caption = column == 0 && line == 0 && table.caption.empty();
      lines[line] += is_caption ? padded + margin : (column == 0 ? margin : "  ") + padded;
    }
  }
  std::string text;
  for (const std::string& line : lines)
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  if (table.rows.size() > shown) text += fmt::format("  and {} more\n", table.rows.size() - shown);
  return text;
}

struct BlockText {
  std::string operator()(const Prose& prose) const { return prose.words + "\n"; }
  std::string operator()(const Chart& /*chart*/) const { return ""; }
  std::string operator()(const Table& table) const {
    return (table.caption.empty() ? "" : table.caption + "\n") +
           (table.layout == Table::Layout::bars ? bars_text(table) : columns_text(table));
  }
  std::string operator()(const Figures& figures) const {
    std::size_t width = 15;
    for (const Figures::Item& item : figures.items) width = std::max(width, item.label.size());
    std::string text = figures.caption + "\n";
    for (const Figures::Item& item : figures.items)
      text += fmt::format("  {:<{}} {}\n", item.label, width, item.cell.text);
    return text;
  }
};

}  // namespace

std::string to_text(const Report& report) {
  std::string text;
  bool after_prose = false;
  for (const auto& [content, shown] : report.blocks) {
    if (shown == Shown::on_page) continue;
    const bool is_prose = std::holds_alternative<Prose>(content);
    if (!text.empty() && !(is_prose && after_prose)) text += "\n";
    text += std::visit(BlockText{}, content);
    after_prose = is_prose;
  }
  return text;
}

}  // namespace hdcsim::report
