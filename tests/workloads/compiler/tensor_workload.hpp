// A workload made of a tensor program and its buffers.
#pragma once

#include "sim/run/run.hpp"
#include "tests/support/files.hpp"

namespace hdcsim::test {

/// Returns the workload file.
inline std::string tensor_workload(const TempDir& folder, const std::string& buffers,
                                   const std::string& statements) {
  folder.write("p.tensor", statements);
  return folder.write("workload.toml", "program = 'p.tensor'\n[buffers]\n" + buffers).string();
}

}  // namespace hdcsim::test
