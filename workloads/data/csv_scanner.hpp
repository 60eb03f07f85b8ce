// Splits delimited text into rows of cells, without judging what they hold.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace hdcsim {

struct CsvRow {
  std::size_t offset = 0;  ///< where the row starts in the text
  std::size_t line = 0;
  std::vector<std::string_view> cells;  ///< without quotes and surrounding space
  bool open_quote = false;              ///< a quote was never closed

  /// The number of cells, less the empty ones at the end.
  [[nodiscard]] std::size_t width() const;
};

class CsvScanner {
 public:
  /// The delimiter ' ' stands for any run of spaces and tabs.
  CsvScanner(std::string_view text, char delimiter, std::size_t offset = 0, std::size_t line = 1)
      : text_(text), delimiter_(delimiter), position_(offset), line_(line) {}

  /// Reads the next row that is neither blank nor a comment; false at the end.
  bool next(CsvRow& row);

 private:
  [[nodiscard]] bool at_line_end() const;
  [[nodiscard]] bool at_delimiter() const;
  [[nodiscard]] bool at_comment() const;
  void skip_padding();
  std::string_view read_cell(CsvRow& row);

  std::string_view text_;
  char delimiter_;
  std::size_t position_;
  std::size_t line_;
};

/// The text without the spaces, tabs and no-break spaces around it.
std::string_view trim_cell(std::string_view text);

/// A cell as a name or label: doubled quotes become single, and no-break spaces plain.
std::string cell_text(std::string_view cell);

}  // namespace hdcsim
