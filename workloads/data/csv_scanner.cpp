#include "workloads/data/csv_scanner.hpp"

#include <algorithm>

namespace hdcsim {

std::size_t CsvRow::width() const {
  std::size_t count = cells.size();
  while (count > 0 && cells[count - 1].empty()) --count;
  return count;
}

bool CsvScanner::next(CsvRow& row) {
  while (position_ < text_.size()) {
    row.offset = position_;
    row.line = line_;
    row.cells.clear();
    row.open_quote = false;
    skip_padding();
    if (at_comment()) {
      while (!at_line_end()) ++position_;
    }
    while (!at_line_end()) {
      row.cells.push_back(read_cell(row));
      if (at_line_end()) break;
      ++position_;
      skip_padding();
      if (at_line_end() && delimiter_ != ' ') row.cells.emplace_back();
    }
    // A lone "" is how a missing value is saved in a file of one column.
    const bool lone_quotes = row.cells.size() == 1 && text_[row.offset] == '"';
    ++position_;
    ++line_;
    if (row.width() > 0 || lone_quotes) return true;
  }
  return false;
}

bool CsvScanner::at_line_end() const {
  return position_ >= text_.size() || text_[position_] == '\n';
}

bool CsvScanner::at_delimiter() const {
  return text_[position_] == delimiter_ || (delimiter_ == ' ' && text_[position_] == '\t');
}

bool CsvScanner::at_comment() const {
  const std::string_view rest = text_.substr(position_);
  if (!rest.starts_with('#')) return false;
  // A spreadsheet's error values are broken data, to be reported.
  return std::ranges::none_of(
      std::initializer_list<std::string_view>{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!",
                                              "#NAME?", "#NULL!"},
      [&](std::string_view error) { return rest.starts_with(error); });
}

void CsvScanner::skip_padding() {
  while (!at_line_end() &&
         (text_[position_] == ' ' || (text_[position_] == '\t' && delimiter_ != '\t'))) {
    ++position_;
  }
}

std::string_view CsvScanner::read_cell(CsvRow& row) {
  const std::size_t start = position_;
  std::size_t close = start;
  if (text_[start] == '"') {
    close = text_.find('"', start + 1);
    while (close < text_.size() - 1 && text_[close + 1] == '"') close = text_.find('"', close + 2);
    if (close == std::string_view::npos) {
      row.open_quote = true;
      close = start;
    }
    line_ += std::ranges::count(text_.substr(start, close - start), '\n');
    position_ = close;
  }
  while (!at_line_end() && !at_delimiter()) ++position_;
  const std::string_view cell = trim_cell(text_.substr(start, position_ - start));
  const bool quoted = close > start && cell.size() == close - start + 1;
  return quoted ? trim_cell(cell.substr(1, cell.size() - 2)) : cell;
}

std::string_view trim_cell(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\u00A0";
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    if (text.starts_with(' ') || text.starts_with('\t')) text.remove_prefix(1);
    if (text.ends_with(' ') || text.ends_with('\t')) text.remove_suffix(1);
    if (text.starts_with(kNoBreakSpace)) text.remove_prefix(kNoBreakSpace.size());
    if (text.ends_with(kNoBreakSpace)) text.remove_suffix(kNoBreakSpace.size());
  }
  return text;
}

std::string cell_text(std::string_view cell) {
  std::string text;
  while (!cell.empty()) {
    const bool space = cell.starts_with("\u00A0");
    text += space ? ' ' : cell.front();
    cell.remove_prefix(space || cell.starts_with(R"("")") ? 2 : 1);
  }
  return text;
}

}  // namespace hdcsim
