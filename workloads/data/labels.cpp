#include "workloads/data/labels.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "base/encoding.hpp"
#include "base/file.hpp"
#include "isa/numbers/formats.hpp"
#include "workloads/data/npy.hpp"
#include "workloads/data/selection.hpp"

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

std::size_t label_column(const TableColumns& columns, const DatasetRequest& request) {
  if (columns.count == columns.first + 1) return columns.first;
  if (!request.label_column.empty()) return columns.find(request.label_column);
  if (const auto label = columns.named("label")) return *label;
  throw InputError({columns.file},
                   fmt::format("has {} columns; say which holds the labels with "
                               "the parameter 'label', or if they are one-hot, save their argmax",
                               columns.count));
}

std::vector<std::string> stored_labels(std::string_view bytes, const DatasetRequest& request) {
  if (auto texts = parse_npy_texts(bytes, request.labels)) {
    for (std::string& text : *texts) {
      if (const auto number = parse_file_number(text, Type::i64)) text = to_string(*number);
    }
    return std::move(*texts);
  }
  StoredArray array = *parse_stored_array(bytes, request.labels);
  if (array.shape.size() == 2 && array.rows() == 1) std::swap(array.shape[0], array.shape[1]);
  if (element_count(array.shape) == 0) return {};
  return column_labels(
      array, label_column({array.file, element_count(array.shape) / array.rows(), {}}, request));
}

std::vector<std::string> text_labels(const CsvTable& table, const DatasetRequest& request,
                                     std::size_t samples) {
  if (table.rows() > 1 || samples == 1) {
    return column_labels(table, label_column({table.file(), table.columns(), table.names(),
                                              table.first_data_column()},
                                             request));
  }
  std::vector<std::string> labels;
  labels.reserve(table.columns());
  const CsvRow row = table.row(0);
  for (std::size_t i = 0; i < table.columns(); ++i) labels.push_back(label_at(table, row, i));
  return labels;
}

}  // namespace

bool starts_with_name(std::span<const std::string> labels) {
  if (labels.empty()) return false;
  const std::set<std::string_view> others(labels.begin() + 1, labels.end());
  return !others.empty() && !others.contains(labels.front()) &&
         (others.size() * 2 < labels.size() || is_label_name(labels.front()));
}

std::vector<std::string> column_labels(const CsvTable& table, std::size_t column) {
  std::vector<std::string> labels;
  labels.reserve(table.rows());
  for (std::size_t i = 0; i < table.rows(); ++i) {
    labels.push_back(label_at(table, table.row(i), column));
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

std::vector<std::string> file_labels(const DatasetRequest& request, std::size_t samples,
                                     bool may_be_header) {
  const std::string file = request.labels.string();
  std::string bytes = read_decompressed(request.labels);
  const bool stored = is_npy(bytes) || parse_idx(bytes, file);
  std::vector<std::string> labels =
      stored ? stored_labels(bytes, request)
             : text_labels({decode_text(std::move(bytes), file), file, CsvTable::Content::labels},
                           request, samples);
  const auto fits = [&](std::size_t count) {
    return count == samples || (may_be_header && count + 1 == samples);
  };
  if (!stored && fits(labels.size() - 1) && starts_with_name(labels)) labels.erase(labels.begin());
  if (fits(labels.size())) return labels;
  const bool header = !stored && labels.size() > samples;
  throw InputError({file}, fmt::format("has {} labels, but {} has {} samples{}", labels.size(),
                                       request.samples.string(), samples,
                                       header ? "; start any title or header with '#'" : ""));
}

}  // namespace hdcsim
