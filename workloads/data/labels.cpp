#include "workloads/data/labels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "base/file.hpp"
#include "base/text.hpp"
#include "isa/numbers/formats.hpp"
#include "workloads/data/columns.hpp"

namespace hdcsim {
namespace {

bool is_nan(FileNumber number) { return std::isnan(decode(number.type, number.bits)); }

std::string label_at(const CsvTable& table, const CsvRow& row, std::size_t column) {
  const std::string_view cell = table.cell(row, column);
  const auto number = parse_file_number(cell, Type::i64);
  // "NA" is as often a class (North America) as a gap; "?" and NaN never are.
  if (cell == "?" || cell == "#N/A" || (number && is_nan(*number))) {
    throw InputError(table.locate(row, column),
                     fmt::format("the label is missing ({})", quote_cell(cell)));
  }
  if (number) return to_string(*number);
  return cell_text(cell);
}

std::vector<std::string> every_label(const CsvTable& table, std::size_t column) {
  std::vector<std::string> labels;
  labels.reserve(table.rows());
  for (std::size_t i = 0; i < table.rows(); ++i) {
    labels.push_back(label_at(table, table.row(i), column));
  }
  return labels;
}

/// Whether the first label is a word that people head such a column with, and never recurs.
bool starts_with_name(const std::vector<std::string>& labels) {
  constexpr std::array<std::string_view, 6> kWords{"label",    "class",   "target",
                                                   "category", "species", "outcome"};
  const std::string first = fold_case(labels.front());
  const bool usual = first == "y" || std::ranges::any_of(kWords, [&](std::string_view word) {
                       return first.ends_with(word) || first.ends_with(std::string(word) + 's');
                     });
  return usual && labels.size() > 1 && std::ranges::count(labels, labels.front()) == 1;
}

std::size_t label_column(const TableColumns& columns, const DatasetRequest& request) {
  if (columns.count == 1) return 0;
  if (!request.label_column.empty()) return columns.find(request.label_column);
  throw InputError({columns.file}, fmt::format("has {} columns; say which holds the labels with "
                                               "the parameter 'label'",
                                               columns.count));
}

std::vector<std::string> stored_labels(StoredArray array, const DatasetRequest& request) {
  if (array.shape.size() == 2 && array.rows() == 1) std::swap(array.shape[0], array.shape[1]);
  if (element_count(array.shape) == 0) return {};
  return column_labels(
      array, label_column({array.file, element_count(array.shape) / array.rows(), {}}, request));
}

std::vector<std::string> text_labels(const CsvTable& table, const DatasetRequest& request,
                                     std::size_t samples) {
  std::vector<std::string> labels;
  if (table.rows() == 1 && samples > 1) {
    const CsvRow row = table.row(0);
    for (std::size_t i = 0; i < table.columns(); ++i) labels.push_back(label_at(table, row, i));
    return labels;
  }
  const bool only_one = table.columns() == table.first_data_column() + 1;
  labels = every_label(
      table, only_one ? table.first_data_column()
                      : label_column({table.file(), table.columns(), table.names()}, request));
  if (table.names().empty() && labels.size() == samples + 1 && starts_with_name(labels)) {
    labels.erase(labels.begin());
  }
  return labels;
}

}  // namespace

std::vector<std::string> column_labels(const CsvTable& table, std::size_t column) {
  std::vector<std::string> labels = every_label(table, column);
  if (table.names().empty() && labels.front() != "y" && labels.front() != "Y" &&
      starts_with_name(labels)) {
    throw InputError(table.locate(table.row(0), column),
                     fmt::format("{} looks like a header, but the row also holds numbers; give "
                                 "every column a name, or start the line with '#'",
                                 quote_cell(labels.front())));
  }
  return labels;
}

std::vector<std::string> column_labels(const StoredArray& array, std::size_t column) {
  std::vector<std::string> labels;
  labels.reserve(array.rows());
  const std::size_t count = element_count(array.shape);
  for (std::size_t row = 0; row < array.rows(); ++row) {
    const FileNumber number = array.at(row * (count / array.rows()) + column);
    if (is_nan(number)) {
      throw InputError({array.file}, fmt::format("the label of sample {} is missing (NaN)", row));
    }
    labels.push_back(to_string(number));
  }
  return labels;
}

std::vector<std::string> file_labels(const DatasetRequest& request, std::size_t samples) {
  const std::string file = request.labels.string();
  std::string bytes = read_decompressed(request.labels);
  const auto stored = parse_stored_array(bytes, file);
  std::vector<std::string> labels =
      stored ? stored_labels(*stored, request)
             : text_labels({std::move(bytes), file, CsvTable::Content::labels}, request, samples);
  if (labels.size() == samples) return labels;
  const bool header = !stored && labels.size() > samples;
  throw InputError({file}, fmt::format("has {} labels, but {} has {} samples{}", labels.size(),
                                       request.samples.string(), samples,
                                       header ? "; start any title or header with '#'" : ""));
}

}  // namespace hdcsim
