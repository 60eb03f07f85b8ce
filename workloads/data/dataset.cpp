#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include <fmt/core.h>

#include "base/file.hpp"
#include "isa/numbers/formats.hpp"
#include "workloads/data/columns.hpp"
#include "workloads/data/csv_numbers.hpp"
#include "workloads/data/files.hpp"
#include "workloads/data/labels.hpp"

namespace hdcsim {
namespace {

/// Which part of a table of samples is what.
struct Selection {
  std::size_t rows = 0;
  std::vector<std::size_t> features;
  std::optional<std::size_t> label;  ///< none if the labels have a file of their own
};

Selection select(const DatasetRequest& request, const TableColumns& columns, std::size_t rows,
                 std::size_t first_column) {
  Selection selection;
  selection.rows = request.limit == 0 ? rows : std::min(request.limit, rows);
  if (request.labels.empty()) {
    selection.label = columns.find(request.label_column.empty() ? "-1" : request.label_column);
  }
  const std::vector<std::size_t> ignored = columns.find_all(request.ignore);
  for (std::size_t column = first_column; column < columns.count; ++column) {
    const bool ignore = std::ranges::find(ignored, column) != ignored.end();
    if (ignore && column == selection.label) {
      throw InputError({columns.file},
                       fmt::format("column {} is both the label and ignored; name the labels' "
                                   "column with the parameter 'label'",
                                   column));
    }
    if (!ignore && column != selection.label) selection.features.push_back(column);
  }
  if (selection.features.empty()) {
    throw InputError({columns.file},
                     "has no column left for features, beside labels and ignored ones");
  }
  return selection;
}

Dataset from_table(const CsvTable& table, const DatasetRequest& request) {
  const Selection selection = select(request, {table.file(), table.columns(), table.names()},
                                     table.rows(), table.first_data_column());
  Dataset dataset;
  dataset.features =
      read_csv_numbers(table, selection.rows, selection.features, Type::f64,
                       "; if this column is no feature, name it in 'label' or 'ignore'");
  for (const std::size_t column : selection.features) {
    if (!table.names().empty()) dataset.names.push_back(table.names()[column]);
  }
  const std::span<const double> values = dataset.features.view<double>();
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isfinite(values[i])) continue;
    const CsvRow row = table.row(i / selection.features.size());
    const std::size_t column = selection.features[i % selection.features.size()];
    throw InputError(table.locate(row, column), fmt::format("a feature must be finite, not {}",
                                                            quote_cell(row.cells[column])));
  }
  dataset.labels =
      selection.label ? column_labels(table, *selection.label) : file_labels(request, table.rows());
  return dataset;
}

Dataset from_stored(const StoredArray& array, const DatasetRequest& request) {
  if (element_count(array.shape) == 0) throw InputError({array.file}, "holds no data");
  if (array.shape.size() > 2 && request.labels.empty()) {
    throw InputError({array.file},
                     fmt::format("holds images ({}) but no labels; give their file too",
                                 to_string(array.shape)));
  }
  const std::size_t columns = element_count(array.shape) / array.rows();
  const Selection selection = select(request, {array.file, columns, {}}, array.rows(), 0);
  Dataset dataset;
  dataset.features = Array(Type::f64, {selection.rows, selection.features.size()});
  auto next = dataset.features.view<double>().begin();
  for (std::size_t row = 0; row < selection.rows; ++row) {
    for (const std::size_t column : selection.features) {
      const double value = decode(array.type, array.at(row * columns + column).bits);
      if (!std::isfinite(value)) {
        throw InputError({array.file}, fmt::format("element [{}, {}]: a feature must be finite, "
                                                   "not {}",
                                                   row, column, value));
      }
      *next++ = value;
    }
  }
  dataset.labels =
      selection.label ? column_labels(array, *selection.label) : file_labels(request, array.rows());
  return dataset;
}

}  // namespace

Dataset read_dataset(const DatasetRequest& request) {
  const std::string file = request.samples.string();
  std::string bytes = read_decompressed(request.samples);
  const auto stored = parse_stored_array(bytes, file);
  Dataset dataset =
      stored ? from_stored(*stored, request) : from_table({std::move(bytes), file}, request);
  dataset.labels.resize(dataset.features.rows());
  return dataset;
}

}  // namespace hdcsim
