// Finds the table in a CSV file: its delimiter, its header and its rows of data.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "workloads/data/csv_scanner.hpp"

namespace hdcsim {

class CsvTable {
 public:
  /// In a file of labels, the space in "class 1" is no delimiter.
  enum class Content : std::uint8_t { numbers, labels };

  /// `text` is as decode_text gives it. Throws if there is no data or a row is ragged.
  CsvTable(std::string text, std::string file, Content content = Content::numbers);

  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] char delimiter() const { return delimiter_; }
  [[nodiscard]] std::size_t rows() const { return starts_.size(); }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  /// Empty if there is no header.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  /// Whether the names are the words of a `#` line, which could be any remark.
  [[nodiscard]] bool named_by_comment() const { return commented_ && !names_.empty(); }
  void forget_names() { names_.clear(); }
  /// 1 if the header leaves the first column unnamed, as pandas and R do for row names; else 0.
  [[nodiscard]] std::size_t first_data_column() const;
  /// Whether the first column counts from 0 or 1.
  [[nodiscard]] bool numbers_its_rows() const;
  /// Makes the first of several rows the header, for a caller that can tell it from data.
  void take_header();

  /// Split anew on each call: keeping every cell would take several times the file's size.
  [[nodiscard]] CsvRow row(std::size_t index) const;
  [[nodiscard]] Location locate(const CsvRow& row, std::size_t column) const;
  /// Throws if the cell is empty.
  [[nodiscard]] std::string_view cell(const CsvRow& row, std::size_t column) const;

 private:
  struct Start {
    std::size_t offset;
    std::size_t line;
  };

  void read_header(const std::vector<CsvRow>& headings, const CsvScanner& data);
  void read_commented_header();
  void add_names(const CsvRow& header);
  void check_row(const CsvRow& row) const;
  void check_two_columns() const;

  std::string file_;
  std::string text_;
  char delimiter_ = ',';
  std::size_t columns_ = 0;
  std::vector<std::string> names_;
  bool commented_ = false;
  std::vector<Start> starts_;
};

/// How many columns the row numbers from 0, as pandas does those without names: 0 unless all of
/// its other cells are words.
std::size_t column_numbers_in(const CsvRow& row);

/// "NA", "?" and the like.
bool is_missing_mark(std::string_view cell);

/// The cell in quotes, shortened to fit in a message.
std::string quote_cell(std::string_view cell);

}  // namespace hdcsim
