// Builds a reference library, as a user would.
#pragma once

#include <cstdlib>

#include "base/processes.hpp"
#include "tests/support/catch.hpp"
#include "workloads/job/reference_library.hpp"

namespace hdcsim::test {

/// From `reference.c` in the folder.
inline void build_reference(const std::filesystem::path& folder, const std::string& flags = "") {
  const std::string line = shell_line(build_command(folder / "reference.so")) + " " + flags;
  INFO(line);
  REQUIRE(std::system(line.c_str()) == 0);
}

}  // namespace hdcsim::test
