#include "workloads/data/declared_table.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <ranges>

#include <fmt/ranges.h>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/fuzzing.hpp"
#include "workloads/data/csv_table.hpp"
#include "workloads/data/number.hpp"

namespace hdcsim {
namespace {

std::string number_label(double value) {
  return to_string(FileNumber{Type::f64, std::bit_cast<std::uint64_t>(value)});
}

/// The values of a nominal feature, if all are numbers. Otherwise each counts as its place.
std::vector<double> numerals_of(const DeclaredColumn& column) {
  std::vector<double> values;
  for (const std::string& word : column.words) {
    const auto value = plain_number(word);
    if (!value || !std::isfinite(*value)) return {};
    values.push_back(*value);
  }
  return values;
}

double cell_of(const DeclaredTable& table, std::size_t row, std::size_t column) {
  const std::size_t width = table.cells.columns();
  const double cell = column < width ? table.cells.view<double>()[row * width + column] : 0;
  if (std::isfinite(cell)) return cell;
  const std::string& name = table.columns[column].name;
  throw InputError({table.file, table.lines[row]},
                   fmt::format("{} is {}; drop the row, or name a feature in 'ignore'",
                               name.empty() ? "the label" : "the value of " + quote_cell(name),
                               std::isnan(cell) ? "missing" : "not finite"));
}

std::string label_of(const DeclaredColumn& column, double cell) {
  if (column.kind == DeclaredColumn::Kind::numeric) return number_label(cell);
  const std::string& word = column.words[static_cast<std::size_t>(cell)];
  const auto number = plain_number(word);
  return number ? number_label(*number) : word;
}

/// Places stand for the same words in two files only if both declare the same.
void require_same_values(const DeclaredTable& table, const Selection& selection,
                         const Dataset& test, const Dataset& training) {
  for (std::size_t i = 0; i < test.nominal_values.size(); ++i) {
    const std::string trained =
        i < training.nominal_values.size() ? training.nominal_values[i] : "";
    if (test.nominal_values[i] == trained) continue;
    throw InputError({table.file},
                     fmt::format("{} is not declared as it is for the training samples, where it "
                                 "is {}",
                                 quote_cell(table.columns[selection.features[i]].name),
                                 trained.empty() ? "numeric" : "{" + trained + "}"));
  }
}

}  // namespace

void DeclaredTable::make_cells(std::size_t width) {
  constexpr std::uint64_t kMostBytes = kFuzzing ? 1 << 18 : kMaxFileBytes;
  if (lines.empty()) throw InputError({file}, "holds no data");
  if (element_count({lines.size(), width}) > kMostBytes / sizeof(double)) {
    throw InputError({file}, fmt::format("its {} rows of {} columns pass the limit of {}, once "
                                         "their zeros are filled in",
                                         lines.size(), width, limit_text(kMostBytes)));
  }
  cells = Array(Type::f64, {lines.size(), width});
}

TableColumns DeclaredTable::header() const {
  TableColumns header{file, columns.size()};
  for (const DeclaredColumn& column : columns) header.names.push_back(column.name);
  return header;
}

Selection DeclaredTable::select(const DatasetRequest& request) {
  if (!libsvm) return select_columns(request, header());
  if (!request.labels.empty() || !(request.label_column.empty() || request.label_column == "0"))
    throw InputError({file}, "is LIBSVM, whose lines start with their labels; give no others");
  const Dataset* training = request.training;
  if (training == nullptr || training->names.empty() || !training->names[0].starts_with(kIndexName))
    return select_columns({.label_column = "0", .ignore = request.ignore}, header());

  std::map<std::string, std::size_t> unused;
  for (std::size_t column = 1; column < columns.size(); ++column)
    unused.emplace(columns[column].name, column);
  Selection selection{.label = 0};
  for (const std::string& name : training->names) {
    const auto found = unused.extract(name);
    selection.features.push_back(found ? found.mapped() : columns.size());
    if (!found) columns.push_back({name});
  }
  if (!unused.empty() && request.ignore.empty()) {
    request.warn(fmt::format(
        "{}{} of {} is left out, as the training samples lack it.", unused.begin()->first,
        unused.size() > 1 ? fmt::format(", like {} more,", unused.size() - 1) : "",
        reported_name(file)));
  }
  return selection;
}

Dataset DeclaredTable::samples(const DatasetRequest& request, const Selection& selection,
                               std::size_t rows) const {
  Dataset data{Array(Type::f64, {rows, selection.features.size()})};
  std::vector<std::vector<double>> numerals;
  for (const std::size_t feature : selection.features) {
    const DeclaredColumn& column = columns[feature];
    if (column.kind == DeclaredColumn::Kind::text) {
      throw InputError({file}, fmt::format("{} holds text, which is no feature; name it in 'label' "
                                           "or 'ignore'",
                                           quote_cell(column.name)));
    }
    const bool by_place = numerals.emplace_back(numerals_of(column)).empty();
    data.nominal_values.push_back(by_place ? fmt::format("{}", fmt::join(column.words, ",")) : "");
  }
  if (request.training != nullptr) require_same_values(*this, selection, data, *request.training);

  auto next = data.features.view<double>().begin();
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t i = 0; i < numerals.size(); ++i) {
      const double cell = cell_of(*this, row, selection.features[i]);
      *next++ = numerals[i].empty() ? cell : numerals[i][static_cast<std::size_t>(cell)];
    }
  }
  if (!selection.label) return data;
  // Weka's queries keep the column of the class, with '?' in every row.
  const auto unknown = [&](std::size_t row) {
    return std::isnan(cells.value(row * cells.columns() + *selection.label));
  };
  const auto all_rows = std::views::iota(std::size_t{0}, lines.size());
  if (request.training != nullptr && std::ranges::all_of(all_rows, unknown)) return data;
  for (const std::size_t row : all_rows)
    data.labels.push_back(
        label_of(columns[*selection.label], cell_of(*this, row, *selection.label)));
  return data;
}

std::optional<DeclaredTable> parse_declared_table(std::string_view text, const std::string& file) {
  if (auto table = parse_arff(text, file)) return table;
  return parse_libsvm(text, file);
}

std::optional<double> plain_number(std::string_view text) {
  const auto number = parse_file_number(text, Type::f64);
  if (!number || text.find(',') != std::string_view::npos) return std::nullopt;
  return std::bit_cast<double>(number->bits);
}

}  // namespace hdcsim
