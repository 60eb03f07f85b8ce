#include "workloads/data/csv_table.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "base/text.hpp"
#include "workloads/data/number.hpp"

namespace hdcsim {
namespace {

/// How many rows decide the delimiter, and how many titles there may be.
constexpr std::size_t kSampleRows = 100;

bool is_number(std::string_view cell) { return parse_file_number(cell, Type::i64).has_value(); }

bool is_value(std::string_view cell) {
  return is_number(cell) || fold_case(cell) == "true" || fold_case(cell) == "false";
}

/// Whether the cell reads as words, and not as a mistyped number or a wrongly delimited row.
bool is_wording(std::string_view cell) {
  const auto letter = [](unsigned char c) {
    return c > 127 || ((c | 32) >= 'a' && (c | 32) <= 'z');
  };
  if (cell.empty() || is_missing_mark(cell)) return false;
  if (letter(cell.front())) return true;
  const std::size_t delimiter = cell.find_first_of(",;|\t");
  if (delimiter != std::string_view::npos && is_number(cell.substr(0, delimiter))) return false;
  return std::ranges::count_if(cell, letter) >= 2;
}

/// A title or a header. One number makes a row data, unless it follows an index with no name.
bool is_heading(const CsvRow& row) {
  if (row.cells.front().empty() && column_numbers_in(row) > 0) return true;
  return std::ranges::none_of(row.cells, is_value) &&
         std::ranges::count_if(row.cells, is_wording) >
             std::ranges::count_if(row.cells, is_missing_mark);
}

bool starts_with_two_numbers(std::string_view cell) {
  const std::vector<std::string_view> words = words_of(cell);
  return words.size() > 1 && is_number(words[0]) && is_number(words[1]);
}

/// The delimiter that uncovers the most numbers. Ties go to the one less likely inside a cell.
/// Names and labels have spaces too, so those part cells only if another leaves numbers joined.
char find_delimiter(std::string_view text, CsvTable::Content content) {
  char best = ',';
  std::size_t best_score = 0;
  bool settled = false;
  for (const char delimiter : {'\t', ';', '|', ',', ' '}) {
    if (delimiter == ' ' && settled) break;
    CsvScanner scanner(text, delimiter);
    CsvRow row;
    std::size_t rows = 0;
    std::size_t split_rows = 0;
    std::size_t numbers = 0;
    bool joined = false;
    for (; rows < kSampleRows && scanner.next(row); ++rows) {
      joined = joined || std::ranges::any_of(row.cells, starts_with_two_numbers);
      if (row.cells.size() < 2) continue;
      ++split_rows;
      const auto count = static_cast<std::size_t>(std::ranges::count_if(row.cells, is_value));
      const bool words = content == CsvTable::Content::labels && count < row.cells.size() &&
                         text[row.offset] != '"';
      if (delimiter != ' ' || !words) numbers += count;
    }
    const bool splits_all = delimiter != ' ' && split_rows == rows;
    const std::size_t score = 2 * numbers + (splits_all ? 1 : 0);
    if (score > best_score) {
      best = delimiter;
      best_score = score;
      settled = numbers > 0 && !joined;
    }
  }
  return best;
}

/// Moves the scanner past the titles and the header, and returns them.
std::vector<CsvRow> skip_headings(CsvScanner& scanner, CsvTable::Content content) {
  std::vector<CsvRow> headings;
  CsvScanner ahead = scanner;
  CsvScanner data = scanner;
  CsvRow row;
  while (true) {
    // In a file of words alone, nothing marks a header.
    if (headings.size() == kSampleRows || !ahead.next(row)) return {};
    if (!is_heading(row)) break;
    headings.push_back(row);
    data = ahead;
  }
  // Nor does it where the labels are a mixture of words and numbers.
  if (content == CsvTable::Content::labels && row.width() == 1) {
    do {
      if (!is_value(row.cells.front())) return {};
    } while (ahead.next(row));
  }
  scanner = data;
  return headings;
}

/// The commonest width, so that an error names the odd row even when that is the first.
std::size_t usual_width(CsvScanner scanner) {
  std::map<std::size_t, std::size_t> votes;
  std::size_t best = 1;
  CsvRow row;
  for (std::size_t i = 0; i < kSampleRows && scanner.next(row); ++i) {
    const std::size_t width = std::max<std::size_t>(row.width(), 1);
    const std::size_t count = ++votes[width];
    if (std::pair(count, width) > std::pair(votes[best], best)) best = width;
  }
  return best;
}

bool first_cells_count(CsvScanner scanner) {
  CsvRow row;
  std::size_t start = 0;
  std::size_t rows = 0;
  for (; rows < kSampleRows && scanner.next(row); ++rows) {
    if (rows == 0 && row.cells.front() == "1") start = 1;
    if (row.cells.front() != std::to_string(start + rows)) return false;
  }
  return rows > 1;
}

}  // namespace

CsvTable::CsvTable(std::string text, std::string file, Content content)
    : file_(std::move(file)), text_(std::move(text)), delimiter_(find_delimiter(text_, content)) {
  CsvScanner data(text_, delimiter_);
  const std::vector<CsvRow> headings = skip_headings(data, content);
  columns_ = usual_width(data);
  read_header(headings, data);
  for (CsvRow row; data.next(row);) {
    check_row(row);
    starts_.push_back({row.offset, row.line});
  }
  if (starts_.empty()) throw InputError({file_}, "holds no data");
  if (content == Content::numbers && rows() == 1 && is_heading(row(0)))
    throw InputError({file_, starts_[0].line}, "holds a header, but no data");
  if (headings.empty()) read_commented_header();
  if (!headings.empty() && headings.back().cells.size() == 1 && names_.empty()) check_two_columns();
}

/// "x" above "1,5" is a header over decimal commas as plausibly as a title over two columns.
void CsvTable::check_two_columns() const {
  if (delimiter_ != ',' || columns_ != 2) return;
  for (const Start& start : starts_) {
    const std::string_view rest = std::string_view(text_).substr(start.offset);
    if (!is_number(rest.substr(0, rest.find('\n')))) return;
  }
  throw InputError({file_, starts_[0].line},
                   "this may be two columns, or one with decimal commas; name both columns in a "
                   "header, or use decimal points");
}

void CsvTable::read_header(const std::vector<CsvRow>& headings, const CsvScanner& data) {
  if (headings.empty()) return;
  const auto header =
      std::ranges::find(headings.rbegin(), headings.rend(), columns_, &CsvRow::width);
  if (header != headings.rend()) return add_names(*header);
  const CsvRow& last = headings.back();
  const std::size_t width = last.width();
  if (width > columns_) {
    if (delimiter_ == ' ') return;  // a title
    columns_ = width;               // the last columns may be mostly empty
    return add_names(last);
  }
  if (width + 1 < columns_) return;
  // R's write.table gives the rows' names no cell in the header, and quotes the others.
  const bool may_be_title = text_[last.offset] != '"';
  if (first_cells_count(data) && (width > 1 || !may_be_title)) {
    names_.emplace_back();
    return add_names(last);
  }
  if (width == 1 || (delimiter_ == ' ' && may_be_title)) return;
  throw InputError({file_, last.line},
                   fmt::format("the header has {} names, but the rows have {} cells; save without "
                               "row names, or if this line is a title, start it with '#'",
                               width, columns_));
}

/// NumPy's savetxt writes its header as a comment.
void CsvTable::read_commented_header() {
  std::string_view line = std::string_view(text_).substr(0, starts_[0].offset);
  if (!line.empty()) line.remove_suffix(1);
  line.remove_prefix(line.rfind('\n') + 1);
  CsvRow header;
  if (!line.starts_with('#') || !CsvScanner(line.substr(1), delimiter_).next(header)) return;
  if (header.cells.size() != columns_ || !std::ranges::all_of(header.cells, is_wording)) return;
  add_names(header);
  commented_ = delimiter_ == ' ';
}

void CsvTable::add_names(const CsvRow& header) {
  for (std::size_t column = 0; column < header.width(); ++column) {
    if (!names_.empty() && header.cells[column].empty()) {
      throw InputError(locate(header, column), "a cell is missing, from the header or the data");
    }
    names_.push_back(cell_text(header.cells[column]));
  }
}

void CsvTable::take_header() {
  add_names(row(0));
  starts_.erase(starts_.begin());
}

void CsvTable::check_row(const CsvRow& row) const {
  if (row.open_quote) throw InputError({file_, row.line}, "a quote is never closed");
  if (row.cells.size() >= columns_ && row.width() <= columns_) return;
  const bool header = starts_.empty() && names_.empty() && column_numbers_in(row) > 0;
  throw InputError(
      locate(row, std::min(row.cells.size(), columns_)),
      fmt::format("this row has {} cell{}, but {} {}{}", row.width(), row.width() == 1 ? "" : "s",
                  names_.empty() ? "other rows have" : "the header has", columns_,
                  header ? "; if it is a header, save without the index" : ""));
}

std::size_t CsvTable::first_data_column() const {
  return !names_.empty() && names_.front().empty() ? 1 : 0;
}

bool CsvTable::numbers_its_rows() const {
  return first_cells_count({text_, delimiter_, starts_[0].offset});
}

CsvRow CsvTable::row(std::size_t index) const {
  CsvRow row;
  row.cells.reserve(columns_);
  CsvScanner(text_, delimiter_, starts_[index].offset, starts_[index].line).next(row);
  return row;
}

Location CsvTable::locate(const CsvRow& row, std::size_t column) const {
  return {file_, row.line, column + 1};
}

std::string_view CsvTable::cell(const CsvRow& row, std::size_t column) const {
  if (!row.cells[column].empty()) return row.cells[column];
  const std::string name = names_.empty() ? std::to_string(column + 1) : quote_cell(names_[column]);
  const bool header = names_.empty() && column == 0 && row.line == starts_[0].line;
  throw InputError(
      locate(row, column),
      fmt::format("the cell in column {} is missing{}", name,
                  header ? "; if this line is a header, name its columns in words" : ""));
}

std::size_t column_numbers_in(const CsvRow& row) {
  std::size_t count = 0;
  for (std::size_t i = row.cells.front().empty() ? 1 : 0; i < row.width(); ++i) {
    if (row.cells[i] == std::to_string(count)) {
      ++count;
    } else if (is_value(row.cells[i]) || !is_wording(row.cells[i])) {
      return 0;
    }
  }
  return count;
}

bool is_missing_mark(std::string_view cell) {
  // Letter case matters: "Na" is a column of chemical data.
  constexpr std::array<std::string_view, 7> kMarks{"NA", "N/A", "n/a", "null", "NULL", "?", "<NA>"};
  return std::ranges::find(kMarks, cell) != kMarks.end() || cell == "#N/A";
}

std::string quote_cell(std::string_view cell) {
  std::size_t length = std::min({cell.size(), cell.find('\n'), std::size_t{40}});
  while (length > 0 && length < cell.size() && (cell[length] & 0xC0) == 0x80) --length;
  return fmt::format("'{}{}'", cell.substr(0, length), length < cell.size() ? "..." : "");
}

}  // namespace hdcsim
