#include "workloads/data/matrix_market.hpp"

#include <bit>
#include <cmath>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "workloads/data/number.hpp"

namespace hdcsim {
namespace {

/// Text that was copied from a web page has no-break spaces.
std::string plain_text(std::string text) {
  for (std::size_t at = 0; (at = text.find("\u00A0", at)) != std::string::npos;)
    text[at] = text[at + 1] = ' ';
  return text;
}

class Reader {
 public:
  Reader(std::string_view text, const std::string& file) : rest_(text), where_{file} {}

  SparseMatrix read() {
    read_banner();
    if (!next_data_line()) refuse("the file ends before the matrix's size");
    require_words(coordinate_ ? 3 : 2,
                  coordinate_ ? "rows, columns and entries" : "rows and columns");
    matrix_.rows = whole_number(0, "the number of rows", 0, INT32_MAX);
    matrix_.columns = whole_number(1, "the number of columns", 0, INT32_MAX);
    if (mirror_ != 0 && matrix_.rows != matrix_.columns)
      refuse(fmt::format("a matrix of {} x {} cannot be symmetric", matrix_.rows, matrix_.columns));
    coordinate_ ? read_coordinates() : read_columns();
    if (next_data_line())
      refuse(fmt::format("there are more than the {} entries declared", declared_));
    return std::move(matrix_);
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const { throw InputError(where_, cause); }

  bool next_line() {
    for (words_.clear(); words_.empty() && !rest_.empty(); ++where_.line)
      words_ = words_of(take_line(rest_));
    return !words_.empty();
  }

  bool next_data_line() {
    while (next_line()) {
      if (!words_[0].starts_with('%')) return true;
    }
    return false;
  }

  void require_words(std::size_t count, std::string_view what) const {
    if (words_.size() != count)
      refuse(fmt::format("expected {}, but the line has {} fields", what, words_.size()));
  }

  [[nodiscard]] std::size_t choice(std::size_t word, const std::vector<std::string>& known) const {
    const auto found = std::ranges::find(known, fold_case(words_[word]));
    if (found != known.end()) return found - known.begin();
    std::string list;
    for (const std::string& name : known) list += (list.empty() ? "" : ", ") + name;
    refuse(fmt::format("'{}' is not supported; it must be one of {}", words_[word], list));
  }

  void read_banner() {
    if (!is_matrix_market(rest_)) {
      where_.line = 1;
      refuse(
          "a Matrix Market file starts with a line such as "
          "'%%MatrixMarket matrix coordinate real general'");
    }
    next_line();
    require_words(5, "%%MatrixMarket, an object, a format, a field and a symmetry");
    static_cast<void>(choice(1, {"matrix"}));
    coordinate_ = choice(2, {"coordinate", "array"}) == 0;
    pattern_ = choice(3, {"pattern", "real", "double", "integer", "unsigned-integer"}) == 0;
    mirror_ = static_cast<int>(choice(4, {"skew-symmetric", "general", "symmetric"})) - 1;
    if (pattern_ && !coordinate_) refuse("an array cannot be a pattern");
  }

  [[nodiscard]] std::uint64_t whole_number(std::size_t word, std::string_view what,
                                           std::uint64_t least, std::uint64_t most) const {
    const auto number = parse_file_number(words_[word], Type::u64);
    const auto value = number ? fit_number(*number, Type::u64) : std::nullopt;
    if (!value || *value < least || *value > most || words_[word].find(',') != std::string::npos) {
      refuse(fmt::format("{} is '{}'; it must be a whole number from {} to {}", what, words_[word],
                         least, most));
    }
    return *value;
  }

  [[nodiscard]] float value(std::size_t word) const {
    const std::string_view text = words_[word];
    const auto number = parse_file_number(text, Type::f32);
    // The format has no commas, so one could as well separate thousands as decimals.
    if (!number || text.find(',') != std::string::npos)
      refuse(fmt::format("'{}' is not a number", text));
    const auto result = std::bit_cast<float>(static_cast<std::uint32_t>(number->bits));
    if (std::isinf(result) && text.find_first_of("iI") == std::string::npos)
      refuse(fmt::format("{} does not fit in f32", text));
    return result;
  }

  void next_entry(std::size_t words, std::string_view what) {
    if (!next_data_line())
      refuse(fmt::format("the file ends after {} of its {} entries", seen_, declared_));
    ++seen_;
    require_words(words, what);
  }

  void add(std::uint64_t row, std::uint64_t column, float number) {
    const auto i = static_cast<std::uint32_t>(row);
    const auto j = static_cast<std::uint32_t>(column);
    if (mirror_ < 0 && i == j && number != 0)
      refuse("a skew-symmetric matrix has zeros on its diagonal");
    matrix_.entries.push_back({i, j, number});
    if (mirror_ != 0 && i != j) matrix_.entries.push_back({j, i, mirror_ < 0 ? -number : number});
  }

  void read_coordinates() {
    declared_ = whole_number(2, "the number of entries", 0, INT64_MAX);
    while (seen_ < declared_) {
      next_entry(pattern_ ? 2 : 3, pattern_ ? "a row and a column" : "a row, a column and a value");
      const std::uint64_t row = whole_number(0, "the row", 1, matrix_.rows);
      const std::uint64_t column = whole_number(1, "the column", 1, matrix_.columns);
      add(row - 1, column - 1, pattern_ ? 1 : value(2));
    }
  }

  /// Column by column; with a symmetry, only the lower triangle, and if skew, not the diagonal.
  void read_columns() {
    const std::size_t rows = matrix_.rows;
    declared_ = mirror_ == 0 ? rows * matrix_.columns : rows * (rows + mirror_) / 2;
    for (std::size_t column = 0; seen_ < declared_; ++column) {
      const std::size_t below = mirror_ < 0 ? column + 1 : column;
      for (std::size_t row = mirror_ == 0 ? 0 : below; row < rows; ++row) {
        next_entry(1, "one value");
        if (const float number = value(0); number != 0) add(row, column, number);
      }
    }
  }

  std::string_view rest_;
  Location where_;
  std::vector<std::string_view> words_;
  bool coordinate_ = false;
  bool pattern_ = false;
  int mirror_ = 0;  ///< the factor from an entry to its mirror image
  std::uint64_t declared_ = 0;
  std::uint64_t seen_ = 0;
  SparseMatrix matrix_;
};

}  // namespace

bool is_matrix_market(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\n"), text.size()));
  return fold_case(text.substr(0, 14)) == "%%matrixmarket";
}

Array SparseMatrix::dense() const {
  Array array(Type::f32, {rows, columns});
  for (const Entry& entry : entries)
    array.view<float>()[entry.row * columns + entry.column] += entry.value;
  return array;
}

SparseMatrix read_matrix_market(const std::filesystem::path& path) {
  const std::string text = plain_text(read_text(path));
  return Reader(text, path.string()).read();
}

Array parse_dense_matrix(std::string text, const std::string& file) {
  const SparseMatrix matrix = Reader(plain_text(std::move(text)), file).read();
  try {
    return matrix.dense();
  } catch (const InputError& error) {
    throw InputError({file}, error.what());
  }
}

}  // namespace hdcsim
