#include "workloads/data/csv_numbers.hpp"

#include <numeric>
#include <optional>

#include <fmt/core.h>

#include "base/atomic_file.hpp"
#include "base/text.hpp"
#include "workloads/data/doubts.hpp"
#include "workloads/data/number.hpp"

namespace hdcsim {
namespace {

/// Watches a table's points and commas, any of which may turn out to separate thousands.
class DecimalMarks {
 public:
  explicit DecimalMarks(const CsvTable& table) : table_(&table) {}

  void note(const CsvRow& row, std::size_t column) {
    std::string_view cell = row.cells[column];
    if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
    const std::size_t position = cell.find_first_of(".,");
    if (position == std::string_view::npos) {
      any_unmarked_ = true;
      return;
    }
    if (mark_ == 0) {
      mark_ = cell[position];
      first_ = table_->locate(row, column);
      example_ = quote_cell(row.cells[column]);
    } else if (mark_ != cell[position]) {
      throw InputError(table_->locate(row, column),
                       fmt::format("{} and {} on line {} use different decimal marks; use one, "
                                   "and no thousands separators",
                                   quote_cell(row.cells[column]), example_, first_.line));
    }
    all_like_thousands_ &= position >= 1 && position <= 3 && cell.size() == position + 4 &&
                           cell.front() != '0' &&
                           cell.find_first_of("eE") == std::string_view::npos;
  }

  /// Semicolons go with decimal commas, and other delimiters with points. The other mark is
  /// believed only if some number rules out thousands.
  void check() const {
    const bool suspect = table_->delimiter() == ';' ? mark_ == '.' && any_unmarked_ : mark_ == ',';
    if (!suspect || !all_like_thousands_) return;
    throw InputError(first_, fmt::format("in {}, '{}' may mark decimals or thousands; save the "
                                         "file with commas between cells, decimal points and no "
                                         "thousands separators",
                                         example_, mark_));
  }

 private:
  const CsvTable* table_;
  char mark_ = 0;
  Location first_;
  std::string example_;
  bool all_like_thousands_ = true;
  bool any_unmarked_ = false;
};

std::optional<FileNumber> parse_cell(std::string_view cell, Type type) {
  if (const auto number = parse_file_number(cell, type)) return number;
  if (fold_case(cell) == "true") return FileNumber{Type::u8, 1};
  if (fold_case(cell) == "false") return FileNumber{Type::u8, 0};
  return std::nullopt;
}

std::string why_no_number(std::string_view cell, std::string_view hint) {
  if (is_missing_mark(cell)) return fmt::format("the value is missing ({})", quote_cell(cell));
  if (parse_file_number(cell, Type::u64)) {
    hint = "; hexadecimal is read only into integer types";
  } else if (cell.find_first_not_of("0123456789+-.,' \u00A0\u202F") == std::string_view::npos &&
             cell.find_first_of(".,' \u00A0\u202F") != std::string_view::npos &&
             !cell.ends_with('-')) {
    hint = "; write numbers without thousands separators";
  }
  return fmt::format("{} is not a number{}", quote_cell(cell), hint);
}

}  // namespace

Array read_csv_numbers(const CsvTable& table, std::size_t rows,
                       std::span<const std::size_t> columns, Type type, std::string_view hint) {
  Array array(type, {rows, columns.size()});
  DecimalMarks marks(table);
  std::size_t index = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    const CsvRow row = table.row(i);
    for (const std::size_t column : columns) {
      const std::string_view cell = table.cell(row, column);
      const auto number = parse_cell(cell, type);
      if (!number) throw InputError(table.locate(row, column), why_no_number(cell, hint));
      marks.note(row, column);
      const auto bits = fit_number(*number, type);
      if (!bits) throw InputError(table.locate(row, column), misfit_message(*number, type));
      array.set_bits(index++, *bits);
    }
  }
  marks.check();
  return array;
}

Array read_csv_array(const CsvTable& table, Type type, const Warn& warn) {
  doubt_array(table, warn);
  std::vector<std::size_t> columns(table.columns() - table.first_data_column());
  std::iota(columns.begin(), columns.end(), table.first_data_column());
  return read_csv_numbers(table, table.rows(), columns, type);
}

void write_csv(const std::filesystem::path& path, const Array& array) {
  AtomicFile file(path);
  const std::size_t columns = array.columns();
  for (std::size_t i = 0; i < array.size(); ++i) {
    file.write(array.text(i) + ((i + 1) % columns == 0 ? '\n' : ','));
  }
  file.commit();
}

}  // namespace hdcsim
