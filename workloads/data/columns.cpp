#include "workloads/data/columns.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/text.hpp"
#include "workloads/data/csv_table.hpp"

namespace hdcsim {

std::optional<std::size_t> TableColumns::named(std::string_view name) const {
  auto found = std::ranges::find(names, name);
  if (found == names.end()) found = std::ranges::find(names, fold_case(name), fold_case);
  if (name.empty() || found == names.end()) return std::nullopt;
  return found - names.begin();
}

std::size_t TableColumns::find(std::string_view column) const {
  column = trim_cell(column);
  for (const bool exact : {true, false}) {
    const auto matches = [&](const std::string& name) {
      return exact ? name == column : fold_case(name) == fold_case(column);
    };
    const auto found = std::ranges::count_if(names, matches);
    if (found == 1) return std::ranges::find_if(names, matches) - names.begin();
    if (found > 1) {
      throw InputError({file}, fmt::format("{} columns are named {}; give an index from 0", found,
                                           quote_cell(column)));
    }
  }
  std::int64_t index = 0;
  if (!parse_all(column, index)) {
    throw InputError({file},
                     fmt::format("no column is named {}{}", quote_cell(column),
                                 names.empty() ? ": there is no header; give an index from 0"
                                               : suggestion(column, names)));
  }
  const std::size_t position = index < 0 ? count + index : index;
  if (position >= count) {
    throw InputError(
        {file}, fmt::format("has no column {}: its {} columns are numbered from 0", index, count));
  }
  return position;
}

}  // namespace hdcsim
