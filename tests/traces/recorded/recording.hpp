// What the tests of recorded traces share.
#pragma once

#include <fmt/core.h>

#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"

namespace hdcsim::test {

/// Requires that the command succeeds, and returns its JSON.
inline Reply json_of(Arguments arguments, const Arguments& more = {}) {
  arguments.insert(arguments.end(), more.begin(), more.end());
  arguments.insert(arguments.end(), {"--json", "-"});
  Reply reply = command(arguments);
  INFO(reply.err);
  REQUIRE(reply.status == 0);
  return reply;
}

inline void check_same_counts(const Reply& a, const Reply& b) {
  for (const char* key :
       {"/cycles", "/instructions", "/breakdown", "/counters", "/launches", "/saturations"}) {
    CHECK(a.json(key) == b.json(key));
  }
}

/// A workload that launches each kernel in turn, with a zeroed buffer `data`.
inline std::string write_workload(const TempDir& folder, const std::string& program, int groups,
                                  int threads, const Arguments& kernels = {"main"}) {
  std::string file =
      "format = 1\nprogram = 'p.s'\n[buffers]\ndata = { type = 'u8', shape = 65536 }\n";
  for (const std::string& kernel : kernels) {
    file += fmt::format("[[launches]]\nname = '{}'\ngroups = {}\nthreads = {}\n", kernel, groups,
                        threads);
  }
  folder.write("p.s", program);
  return folder.write("w.toml", file).string();
}

}  // namespace hdcsim::test
