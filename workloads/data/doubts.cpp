#include "workloads/data/doubts.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include "base/text.hpp"

namespace hdcsim {
namespace {

// Fewer rows could count up, or fill a range, by chance.
constexpr std::size_t kRowsToCount = 5;
constexpr std::size_t kRowsToShuffle = 20;

/// One column with decimal commas looks like two, but nobody writes the number five as "05".
void doubt_two_columns(const CsvTable& table, const Warn& warn) {
  if (table.delimiter() != ',' || table.columns() != 2 || !table.names().empty()) return;
  for (std::size_t i = 0; i < table.rows(); ++i) {
    const CsvRow row = table.row(i);
    const std::string_view second = row.cells[1];
    const bool digits = second.find_first_not_of("0123456789") == std::string_view::npos;
    if (!digits || (row.cells[0] != "-0" && (second.size() < 2 || second[0] != '0'))) continue;
    warn(
        fmt::format("{} is read as two columns, but line {} looks like one number with a decimal "
                    "comma; if so, use decimal points.",
                    reported_name(table.file()), row.line));
    return;
  }
}

double feature_at(const Array& features, std::size_t row, std::size_t feature) {
  return features.view<double>()[row * features.columns() + feature];
}

/// The greatest value less the least, if all are whole numbers and none comes twice.
std::optional<double> range_of_ids(const Array& features, std::size_t feature) {
  std::set<double> seen;
  for (std::size_t row = 0; row < features.rows(); ++row) {
    const double value = feature_at(features, row, feature);
    if (value != std::trunc(value) || !seen.insert(value).second) return std::nullopt;
  }
  return *seen.rbegin() - *seen.begin();
}

/// Such numbers that count up, or nearly fill their range, or are called an index.
bool is_index(const Array& features, std::size_t feature, const std::string& name) {
  const std::size_t rows = features.rows();
  const auto range = rows < kRowsToCount ? std::nullopt : range_of_ids(features, feature);
  if (!range) return false;
  if (name == "id" || name == "index" || name == "unnamed: 0") return true;
  const auto count = static_cast<double>(rows);
  if (rows < kRowsToShuffle) {
    for (std::size_t row = 1; row < rows; ++row) {
      if (feature_at(features, row, feature) != feature_at(features, row - 1, feature) + 1)
        return false;
    }
    return true;
  }
  // Rows picked from a larger table keep a sparse index. In a range under an eighth of their count
  // squared, chance would repeat a value 98 times in 100.
  const bool leads =
      feature == 0 && name.empty() && features.columns() > 1 && !range_of_ids(features, 1);
  return *range < count * (leads ? count / 8 : 2);
}

/// "pixel" for "pixel7", and nothing for a name with no number at its end.
std::optional<std::string> series_of(const std::string& name) {
  const std::size_t end = name.find_last_not_of("0123456789") + 1;
  return end < name.size() ? std::optional(name.substr(0, end)) : std::nullopt;
}

std::size_t count_values(const Array& features, std::size_t feature) {
  std::set<double> values;
  for (std::size_t row = 0; row < features.rows(); ++row)
    values.insert(feature_at(features, row, feature));
  return values.size();
}

/// A feature that is likelier to be the label than the last column is, by its name or because it
/// comes first and has few values.
std::optional<std::size_t> likelier_label(const Dataset& dataset) {
  const std::vector<std::string>& names = dataset.names;
  const bool coordinate = fold_case(dataset.label_name) == "y";
  if (is_label_name(dataset.label_name) && !coordinate) return std::nullopt;
  for (std::size_t i = 0; i < names.size(); ++i) {
    // Further on, it is the y that follows x.
    if (is_label_name(names[i]) && (i == 0 || fold_case(names[i]) != "y")) return i;
  }
  if (coordinate) return std::nullopt;
  const auto series = series_of(dataset.label_name);
  if (series && series == series_of(names.back()) && series != series_of(names.front())) return 0;
  if (dataset.features.columns() < 2) return std::nullopt;
  const std::size_t first = count_values(dataset.features, 0);
  const std::size_t classes = std::set(dataset.labels.begin(), dataset.labels.end()).size();
  // Tables with names often start with a feature such as sex, so they must show more.
  const bool few = first > 1 && first * (names.empty() ? 1 : 2) < classes;
  if (few && first < count_values(dataset.features, 1)) return 0;
  return std::nullopt;
}

}  // namespace

void doubt_first_row(const CsvTable& table, const Warn& warn) {
  if (!table.names().empty() || table.rows() < 2) return;
  const CsvRow first = table.row(0);
  if (column_numbers_in(first) != table.columns()) return;
  // A second row that counts on is a range. A short count says little, unless fractions follow.
  const std::string_view next = table.row(1).cells[0];
  if (next == std::to_string(table.columns())) return;
  if (table.columns() < 3 && next.find_first_of(".,") == std::string_view::npos) return;
  warn(
      fmt::format("line {} of {} is read as data, but it counts the columns from 0, as a header of "
                  "pandas does; if it is one, save with header=False or start it with '#'.",
                  first.line, reported_name(table.file())));
}

void doubt_array(const CsvTable& table, const Warn& warn) {
  doubt_first_row(table, warn);
  doubt_two_columns(table, warn);
  if (table.first_data_column() == 0 && table.columns() > 1 && table.rows() >= kRowsToCount &&
      table.numbers_its_rows()) {
    warn(
        fmt::format("the first column of {} is read as data, but it only numbers the rows; if it "
                    "is an index, save without it.",
                    reported_name(table.file())));
  }
}

void doubt_queries(const Dataset& queries, const DatasetRequest& request, const std::string& file) {
  const Dataset& training = *request.training;
  const std::size_t width = training.features.columns();
  if (queries.features.columns() != width || queries.features.rows() < kRowsToCount) return;
  const std::size_t place = std::min(training.label_place, width - 1);
  const std::set classes(training.labels.begin(), training.labels.end());
  const auto holds_classes = [&](const Array& features) {
    for (std::size_t row = 0; row < features.rows(); ++row) {
      if (!classes.contains(fmt::format("{}", feature_at(features, row, place)))) return false;
    }
    return true;
  };
  if (!holds_classes(queries.features) || holds_classes(training.features)) return;
  request.warn(
      fmt::format("{} is read as queries with no labels, but its feature {} holds only the "
                  "classes; if those are labels, it lacks a feature.",
                  reported_name(file), place));
}

void doubt_features(const Dataset& dataset, const DatasetRequest& request,
                    const TableColumns& columns, const Selection& selection) {
  const std::string file = reported_name(columns.file);
  const auto name_of = [&](std::size_t column) {
    return columns.names.empty() ? "" : " (" + quote_cell(columns.names[column]) + ")";
  };
  for (std::size_t i = 0; i < selection.features.size(); ++i) {
    if (!is_index(dataset.features, i, dataset.names.empty() ? "" : fold_case(dataset.names[i])))
      continue;
    request.warn(
        fmt::format("column {0}{1} of {2} only numbers the rows, but is read as a feature; "
                    "leave it out with -p ignore={0}.",
                    selection.features[i], name_of(selection.features[i]), file));
  }
  if (!selection.label || !request.label_column.empty()) return;
  if (const std::size_t last = columns.count - 1; selection.label != last) {
    const std::string name = columns.names.empty() ? "" : fold_case(columns.names[last]);
    if (selection.features.back() == last && is_label_name(name) && name != "y") {
      request.warn(
          fmt::format("column {}{} of {} is taken for the label, but the last{} could be "
                      "too; say which it is with -p label=COLUMN.",
                      *selection.label, name_of(*selection.label), file, name_of(last)));
    }
    return;
  }
  if (const auto feature = likelier_label(dataset)) {
    const std::size_t column = selection.features[*feature];
    request.warn(
        fmt::format("the last column{} of {} is taken for the label, but column {}{} looks "
                    "more like one; say which it is with -p label=COLUMN.",
                    name_of(*selection.label), file, column, name_of(column)));
  }
}

}  // namespace hdcsim
