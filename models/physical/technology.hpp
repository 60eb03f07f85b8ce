// What operations cost in one manufacturing process: a table that users may copy and edit.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/parameter.hpp"

namespace hdcsim {

inline constexpr int kTechnologyFormat = 1;

struct Technology {
  std::string name;
  std::string description;
  std::vector<Parameter> figures;  ///< `energy.*` in pJ, `area.*` in square micrometres

  /// An undeclared key is a bug, and throws std::logic_error.
  [[nodiscard]] double figure(std::string_view key) const;
  /// Changes whenever a figure does.
  [[nodiscard]] std::string hash() const;
};

/// Reads a TOML file, or the table in `folder` that has this name. Throws InputError.
Technology load_technology(const std::string& name_or_path, const std::filesystem::path& folder);

}  // namespace hdcsim
