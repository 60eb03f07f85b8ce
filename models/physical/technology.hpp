// What a gate, a wire and a memory cost in one manufacturing process: a table that users may
// extend.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "base/error.hpp"

namespace hdcsim {

inline constexpr int kTechnologyFormat = 2;

struct Technology {
  std::string name;
  std::map<std::string, double, std::less<>> figures;

  /// One that every technology has. An undeclared key is a bug, and throws std::logic_error.
  [[nodiscard]] double figure(std::string_view key) const;
  /// The figure of a whole block, if the file gives one in place of what its parts add up to.
  [[nodiscard]] std::optional<double> given(std::string_view key) const;
  /// Changes whenever a figure does.
  [[nodiscard]] std::string hash() const;
};

/// Reads a TOML file, or the table in `folder` that has this name. Throws InputError.
Technology load_technology(const std::string& name_or_path, const std::filesystem::path& folder,
                           const Location& named_at = {});

}  // namespace hdcsim
