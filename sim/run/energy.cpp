#include "sim/run/energy.hpp"

#include "sim/run/installation.hpp"

namespace hdcsim {

Technology technology(const std::string& name_or_path) {
  return load_technology(name_or_path, presets_folder().parent_path() / "technology");
}

}  // namespace hdcsim
