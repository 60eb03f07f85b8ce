#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "base/encoding.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "isa/numbers/formats.hpp"
#include "workloads/data/csv_numbers.hpp"
#include "workloads/data/declared_table.hpp"
#include "workloads/data/doubts.hpp"
#include "workloads/data/files.hpp"
#include "workloads/data/labels.hpp"
#include "workloads/data/matrix_market.hpp"
#include "workloads/data/selection.hpp"

namespace hdcsim {
namespace {

/// Whether each number in the row is a name in the training file's header, and none comes twice.
bool repeats_header(const CsvRow& row, const Dataset& training) {
  std::set<std::string_view> names(training.names.begin(), training.names.end());
  names.insert(training.label_name);
  const auto unknown = [&](std::string_view cell) {
    return names.erase(cell) == 0 && parse_file_number(cell, Type::i64);
  };
  const std::size_t before = names.size();
  return std::ranges::none_of(row.cells, unknown) && names.size() + 1 < before;
}

/// Whether the first row is a header although it has numbers in it. A name above the labels
/// shows that it is.
bool starts_with_header(const CsvTable& table, const DatasetRequest& request) {
  const CsvRow first = table.row(0);
  const Dataset* training = request.training;
  if (first.width() < table.columns() || first.cells.front().empty()) return false;
  if (training != nullptr && repeats_header(first, *training)) {
    constexpr std::size_t kFewColumns = 8;  // which could hold those numbers by chance
    const auto is_whole = [](std::string_view cell) {
      return parse_file_number(cell, Type::i64).has_value();
    };
    if (first.width() < kFewColumns && std::ranges::all_of(first.cells, is_whole) &&
        column_numbers_in(first) != first.width()) {
      request.warn(
          fmt::format("line {} of {} is read as a header that reorders the columns; if it is data, "
                      "add a header above it.",
                      first.line, reported_name(table.file())));
    }
    return true;
  }
  if (!request.labels.empty()) return false;

  const std::size_t numbers = column_numbers_in(first);
  const auto is_name = [&](std::size_t column) {
    const std::string_view cell = first.cells[column];
    if (training != nullptr && std::ranges::count(training->labels, cell) > 0) return false;
    std::vector<std::string> column_cells;
    for (std::size_t i = 0; i < table.rows(); ++i) {
      const std::string_view below = table.row(i).cells[column];
      const auto number = parse_file_number(below, Type::i64);
      column_cells.push_back(number ? to_string(*number) : std::string(below));
    }
    return starts_with_name(column_cells);
  };
  const auto usual = std::ranges::find_if(first.cells, is_label_name);
  // A lone "y" may be the yes of "y" and "n".
  if (usual != first.cells.end() && (usual->size() > 1 || numbers > 0))
    return is_name(usual - first.cells.begin());
  if (numbers < 2) return false;
  const TableColumns named{table.file(), table.columns(), {first.cells.begin(), first.cells.end()}};
  return is_name(named.named(request.label_column).value_or(table.columns() - 1));
}

/// Notes which columns the features and labels came from.
void note_columns(Dataset& dataset, const DatasetRequest& request, const TableColumns& columns,
                  const Selection& selection) {
  const bool named = !columns.names.empty();
  dataset.label_column = selection.label;
  if (named && selection.label) dataset.label_name = columns.names[*selection.label];
  for (const std::size_t column : selection.features) {
    if (named) dataset.names.push_back(columns.names[column]);
    if (column < selection.label.value_or(columns.count)) ++dataset.label_place;
  }
  // Test samples follow the training samples' columns, right or wrong.
  if (request.training == nullptr) doubt_features(dataset, request, columns, selection);
  if (request.training != nullptr && !named && dataset.labels.empty())
    doubt_queries(dataset, request, columns.file);
}

std::size_t rows_to_read(const DatasetRequest& request, std::size_t rows) {
  return request.limit == 0 ? rows : std::min(request.limit, rows);
}

Dataset from_table(CsvTable table, const DatasetRequest& request) {
  // Any comment may have a word for each column, so it cannot overrule the training file.
  const auto is_known = [&](const std::string& name) {
    return TableColumns{.names = request.training->names}.named(name) ||
           fold_case(name) == fold_case(request.training->label_name);
  };
  if (table.named_by_comment() && request.training != nullptr &&
      !std::ranges::all_of(table.names(), is_known))
    table.forget_names();
  const auto headless = [&] { return table.names().empty() && table.rows() > 1; };
  if (headless() && starts_with_header(table, request)) table.take_header();
  Dataset dataset;
  if (!request.labels.empty()) {
    const CsvRow first = table.row(0);
    const bool numbered =
        headless() && column_numbers_in(first) > 0 && first.width() == table.columns();
    dataset.labels = file_labels(request, table.rows(), numbered);
    if (dataset.labels.size() < table.rows()) table.take_header();
  }
  doubt_first_row(table, request.warn);
  const TableColumns columns{table.file(), table.columns(), table.names(),
                             table.first_data_column()};
  const Selection selection = select_columns(request, columns);
  if (table.named_by_comment() && request.training == nullptr && request.label_column.empty() &&
      selection.label && selection.label != columns.count - 1) {
    request.warn(
        fmt::format("a comment in {0} is read as its header, which makes column {1} the "
                    "label; say which it is, as with -p label={1}.",
                    reported_name(table.file()), *selection.label));
  }
  dataset.features =
      read_csv_numbers(table, rows_to_read(request, table.rows()), selection.features, Type::f64,
                       "; if this column is no feature, name it in 'label' or 'ignore'");
  const std::span<const double> values = dataset.features.view<double>();
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isfinite(values[i])) continue;
    const CsvRow row = table.row(i / selection.features.size());
    const std::size_t column = selection.features[i % selection.features.size()];
    throw InputError(table.locate(row, column), fmt::format("a feature must be finite, not {}",
                                                            quote_cell(row.cells[column])));
  }
  if (selection.label) dataset.labels = column_labels(table, *selection.label);
  if (headless() && request.training == nullptr && starts_with_name(dataset.labels)) {
    request.warn(
        fmt::format("line {} of {} is read as the only sample of class {}; if it is a "
                    "header, name its columns in words.",
                    table.row(0).line, reported_name(table.file()), quote_cell(dataset.labels[0])));
  }
  note_columns(dataset, request, columns, selection);
  return dataset;
}

Dataset from_stored(const StoredArray& array, const DatasetRequest& request) {
  if (element_count(array.shape) == 0) throw InputError({array.file}, "holds no data");
  if (array.shape.size() > 2 && request.labels.empty() && request.training == nullptr) {
    throw InputError({array.file},
                     fmt::format("holds images ({}) but no labels; give their file too",
                                 to_string(array.shape)));
  }
  const TableColumns columns{array.file, element_count(array.shape) / array.rows()};
  const Selection selection = select_columns(request, columns);
  Dataset dataset{
      Array(Type::f64, {rows_to_read(request, array.rows()), selection.features.size()})};
  auto next = dataset.features.view<double>().begin();
  for (std::size_t row = 0; row < dataset.features.rows(); ++row) {
    for (const std::size_t column : selection.features) {
      const double value = decode(array.type, array.at(row * columns.count + column).bits);
      if (!std::isfinite(value)) {
        throw InputError({array.file}, fmt::format("element [{}, {}]: a feature must be finite, "
                                                   "not {}",
                                                   row, column, value));
      }
      *next++ = value;
    }
  }
  if (selection.label) dataset.labels = column_labels(array, *selection.label);
  if (!request.labels.empty()) dataset.labels = file_labels(request, array.rows());
  note_columns(dataset, request, columns, selection);
  return dataset;
}

Dataset from_declared(DeclaredTable table, const DatasetRequest& request) {
  const Selection selection = table.select(request);
  Dataset dataset = table.samples(request, selection, rows_to_read(request, table.lines.size()));
  if (!request.labels.empty()) dataset.labels = file_labels(request, table.lines.size());
  note_columns(dataset, request, table.header(), selection);
  return dataset;
}

Dataset from_any_format(const DatasetRequest& request) {
  const std::string file = request.samples.string();
  std::string bytes = read_decompressed(request.samples);
  if (const auto stored = parse_stored_array(bytes, file)) return from_stored(*stored, request);
  std::string text = decode_text(std::move(bytes), file);
  if (auto table = parse_declared_table(text, file))
    return from_declared(std::move(*table), request);
  if (is_matrix_market(text))
    throw InputError({file}, "is Matrix Market; save samples as CSV, .npz or LIBSVM");
  if (text.starts_with("{\"") || text.starts_with("[{") || text.starts_with("[["))
    throw InputError({file}, "is JSON; save samples as CSV, .npz or LIBSVM");
  return from_table({std::move(text), file}, request);
}

}  // namespace

Dataset read_dataset(const DatasetRequest& request) {
  Dataset dataset = from_any_format(request);
  dataset.files = {request.samples, request.labels};
  if (dataset.labels.empty()) return dataset;
  dataset.labels_past_limit.assign(dataset.labels.begin() + dataset.features.rows(),
                                   dataset.labels.end());
  dataset.labels.resize(dataset.features.rows());
  return dataset;
}

}  // namespace hdcsim
