// Data sets in the formats that declare their columns, so that nothing is guessed: ARFF and LIBSVM.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/data/selection.hpp"

namespace hdcsim {

struct DeclaredColumn {
  enum class Kind : std::uint8_t { numeric, nominal, text };

  std::string name;
  Kind kind = Kind::numeric;
  std::vector<std::string> words;  ///< unless it is numeric, a cell is an index of these
};

struct DeclaredTable {
  /// How the name of each of LIBSVM's features starts.
  static constexpr std::string_view kIndexName = "index ";

  /// Gives each of the lines a row of zeros. Throws if there are none, or too many.
  void make_cells(std::size_t width);

  [[nodiscard]] TableColumns header() const;
  /// For test samples in LIBSVM, this adds the columns of zeros that only training mentions.
  Selection select(const DatasetRequest& request);
  /// The features of the first `rows`, with their nominal values, and all the labels.
  [[nodiscard]] Dataset samples(const DatasetRequest& request, const Selection& selection,
                                std::size_t rows) const;

  std::string file;
  std::vector<DeclaredColumn> columns;
  std::vector<std::size_t> lines;  ///< of the rows
  Array cells;                     ///< f64, a row for each line; NaN where a value is missing
  bool libsvm = false;             ///< which has the label in column 0
};

/// Each gives nothing if the text is not of its format.
std::optional<DeclaredTable> parse_declared_table(std::string_view text, const std::string& file);
std::optional<DeclaredTable> parse_arff(std::string_view text, const std::string& file);
std::optional<DeclaredTable> parse_libsvm(std::string_view text, const std::string& file);

/// A number as these formats spell it, in which a comma is no decimal mark.
std::optional<double> plain_number(std::string_view text);

}  // namespace hdcsim
