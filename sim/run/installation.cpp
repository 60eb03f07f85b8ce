#include "sim/run/installation.hpp"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "base/error.hpp"
#include "workloads/job/workload.hpp"

// Where the files were that came with the library when the program was linked, or null. It is
// defined by sim/run/checkout.cpp, by sim/cli/main.cpp, or for a user's program by hdcsim.hpp.
extern "C" const char* hdcsim_library_data();

namespace hdcsim {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> places_to_look() {
  if (const char* chosen = std::getenv("HDCSIM_DATA_DIR"); chosen != nullptr && *chosen != '\0')
    return {fs::absolute(chosen)};
  std::vector<fs::path> places;
  if (const char* linked = hdcsim_library_data()) places.emplace_back(linked);
  std::error_code error;
  const fs::path program = fs::read_symlink("/proc/self/exe", error);
  if (!error)
    places.push_back((program.parent_path() / HDCSIM_DATA_FROM_PROGRAM).lexically_normal());
  return places;
}

/// An installation has the same folders as the checkout.
fs::path shipped(const std::string& folder) {
  std::string tried;
  for (const fs::path& place : places_to_look()) {
    std::error_code ignored;
    if (fs::is_directory(place / folder, ignored)) return place / folder;
    tried += (tried.empty() ? " in " : " or ") + place.string();
  }
  throw InputError("cannot find the shipped files: there is no " + folder + tried +
                   "; install hdcsim again, or set HDCSIM_DATA_DIR to its share/hdcsim folder");
}

}  // namespace

std::string_view version() { return HDCSIM_VERSION; }

fs::path presets_folder() { return shipped("models/presets"); }
fs::path workloads_folder() { return shipped("workloads/shipped"); }
fs::path library_folder() { return shipped("workloads/library"); }
fs::path validation_folder() { return shipped("sim/validation"); }

bool is_shipped_workload(const std::string& name) {
  return std::ranges::count(workload_names(workloads_folder()), name) > 0;
}

std::optional<fs::path> manual_folder() {
  for (const fs::path& place : places_to_look()) {
    for (const char* manual : {"docs", HDCSIM_MANUAL_FROM_DATA}) {
      std::error_code missing;
      fs::path folder = fs::canonical(place / manual, missing);
      if (!missing) return folder;
    }
  }
  return std::nullopt;
}

}  // namespace hdcsim
