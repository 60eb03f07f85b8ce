// Files of settings that may extend one another, of which some are shipped and have a name.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/parameter.hpp"

namespace hdcsim {

struct PresetKind {
  std::string_view noun;  ///< "architecture"
  int format;             ///< the newest
  std::filesystem::path folder;
};

struct Preset {
  std::filesystem::path path;
  std::string description;
};

/// Sets the parameters from a TOML file, or from the shipped one that has this name.
Preset read_preset(const std::string& name_or_path, const PresetKind& kind,
                   std::vector<Parameter>& parameters, const Location& named_at = {});

/// The names of the presets in a folder, sorted.
std::vector<std::string> preset_names(const std::filesystem::path& folder);

}  // namespace hdcsim
