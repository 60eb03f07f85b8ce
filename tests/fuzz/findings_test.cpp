// Runs each fuzz target on its seeds, and on the inputs that once broke it.
#include <algorithm>
#include <map>

#include "base/file.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/catch.hpp"

namespace hdcsim::fuzz {
namespace {

std::map<std::string, Target> all_targets() {
  return {{"assembly", assembly()},
          {"data_files", data_files()},
          {"hosts", hosts()},
          {"recorded_traces", recorded_traces()},
          {"settings", settings()},
          {"tensor_programs", tensor_programs()},
          {"text_traces", text_traces()}};
}

TEST_CASE("most seeds get all the way through their fuzz target", "[fuzz]") {
  for (const auto& named : all_targets()) {
    INFO(named.first);
    const Inputs seeds = named.second.seeds();
    const auto accepted = std::ranges::count_if(
        seeds, [&](const std::string& seed) { return named.second.accepts(seed); });
    CHECK(2 * accepted > std::ssize(seeds));
  }
}

TEST_CASE("inputs that once broke a fuzz target are now read or refused", "[fuzz]") {
  int found = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(source_path("tests/fuzz/findings"))) {
    if (!entry.is_regular_file()) continue;
    INFO(entry.path());
    const Target target = all_targets().at(entry.path().parent_path().filename().string());
    CHECK_NOTHROW(target.accepts(read_bytes(entry.path())));
    ++found;
  }
  CHECK(found > 0);
}

}  // namespace
}  // namespace hdcsim::fuzz
