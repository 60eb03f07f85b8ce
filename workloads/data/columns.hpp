// Finds the columns that a user names or numbers.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hdcsim {

struct TableColumns {
  std::string file;
  std::size_t count = 0;
  std::vector<std::string> names;  ///< empty if there is no header
  std::size_t first = 0;           ///< 1 if column 0 holds the rows' names

  /// The column of that name, or else the first that has it in another letter case.
  [[nodiscard]] std::optional<std::size_t> named(std::string_view name) const;
  /// By name in any letter case, or by index from 0, negative from the end.
  [[nodiscard]] std::size_t find(std::string_view column) const;
};

}  // namespace hdcsim
