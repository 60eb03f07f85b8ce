#include "workloads/data/selection.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/core.h>

#include "base/text.hpp"
#include "workloads/data/csv_table.hpp"

namespace hdcsim {
namespace {

using Indices = std::vector<std::size_t>;

Indices kept_columns(const DatasetRequest& request, const TableColumns& columns) {
  Indices ignored;
  for (std::string_view column : words_of(request.ignore, ",")) {
    column = trim_cell(column);
    std::int64_t index = 0;
    // The training file has shown that the name is not misspelt.
    const bool absent = request.training != nullptr && !columns.names.empty() &&
                        !columns.named(column) && !parse_all(column, index);
    if (!column.empty() && !absent) ignored.push_back(columns.find(column));
  }
  Indices kept;
  for (std::size_t column = columns.first; column < columns.count; ++column) {
    if (std::ranges::count(ignored, column) == 0) kept.push_back(column);
  }
  return kept;
}

std::size_t choose_label(const DatasetRequest& request, const TableColumns& columns,
                         const Indices& kept) {
  if (!request.label_column.empty()) return columns.find(request.label_column);
  const std::size_t last = columns.find("-1");
  if (columns.names.empty()) return last;
  // The other usual names are as often features: a ticket's class, a target speed.
  const auto label = columns.named("label");
  return label && std::ranges::count(kept, *label) > 0 ? *label : last;
}

/// Test samples have their label under the name that it has in training, or else in that place.
std::optional<std::size_t> follow_label(const DatasetRequest& request, const TableColumns& columns,
                                        const Indices& kept) {
  const Dataset& training = *request.training;
  if (const auto same = columns.named(training.label_name)) return same;
  const std::size_t features = training.features.columns();
  if (kept.size() <= features) {
    const bool shifted =
        training.label_place < features || request.ignore.find('-') != std::string::npos;
    if (columns.names.empty() && !request.ignore.empty() && shifted) {
      throw InputError({columns.file},
                       "has no labels, so the numbers in 'ignore' would mean other columns than in "
                       "training; give both files a header, and ignore columns by name");
    }
    return std::nullopt;
  }
  if (training.label_name.empty()) return choose_label(request, columns, kept);
  const std::size_t place = kept[training.label_place];
  if (columns.names.empty()) return place;
  const std::string& name = columns.names[place];
  if (TableColumns{.names = training.names}.named(name)) return std::nullopt;
  request.warn(fmt::format("{} has no column {}, so its labels are taken from {}.",
                           reported_name(columns.file), quote_cell(training.label_name),
                           quote_cell(name)));
  return place;
}

/// Other names are believed to mean the same only where no column has moved.
Indices follow_features(const DatasetRequest& request, const TableColumns& columns,
                        const Indices& features) {
  const std::vector<std::string>& wanted = request.training->names;
  std::multimap<std::string, std::size_t> unused;
  for (const std::size_t column : features)
    unused.emplace(fold_case(columns.names[column]), column);
  Indices found;
  std::optional<std::size_t> missing;
  bool moved = features.size() != wanted.size();
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const auto [match, end] = unused.equal_range(fold_case(wanted[i]));
    if (match == end) {
      missing = missing.value_or(i);
      continue;
    }
    moved = moved || match->second != features[i];
    found.push_back(match->second);
    unused.erase(match);
  }
  if (!missing) {
    for (const auto& [name, column] : unused) {
      request.warn(fmt::format("column {} of {} is left out, as the training samples lack it.",
                               quote_cell(columns.names[column]), reported_name(columns.file)));
    }
    return found;
  }
  const std::string name = quote_cell(wanted[*missing]);
  if (moved) {
    throw InputError({columns.file},
                     fmt::format("has no column {}, which is a feature of the training samples; "
                                 "give the columns of both files the same names",
                                 name));
  }
  request.warn(fmt::format(
      "{} names a column {} where the training samples have {}; columns are matched by position.",
      reported_name(columns.file), quote_cell(columns.names[features[*missing]]), name));
  return features;
}

}  // namespace

Selection select_columns(const DatasetRequest& request, const TableColumns& columns) {
  Selection selection{kept_columns(request, columns)};
  if (request.labels.empty()) {
    selection.label = request.training != nullptr
                          ? follow_label(request, columns, selection.features)
                          : choose_label(request, columns, selection.features);
  }
  if (selection.label >= columns.first && std::erase(selection.features, *selection.label) == 0) {
    throw InputError({columns.file},
                     fmt::format("column {} is both the label and ignored; name the labels' "
                                 "column with the parameter 'label'",
                                 *selection.label));
  }
  if (selection.features.empty()) {
    throw InputError({columns.file},
                     "has no column left for features, beside labels and ignored ones");
  }
  if (request.training != nullptr && !request.training->names.empty() && !columns.names.empty())
    selection.features = follow_features(request, columns, selection.features);
  return selection;
}

bool is_label_name(std::string_view name) {
  constexpr std::array<std::string_view, 8> kWords{"label",    "labels",  "class",   "target",
                                                   "category", "species", "outcome", "y"};
  return std::ranges::count(kWords, fold_case(name)) > 0;
}

}  // namespace hdcsim
