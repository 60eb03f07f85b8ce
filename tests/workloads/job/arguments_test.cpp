#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"

namespace hdcsim::test {
namespace {

/// One kernel adds its second argument to the word at its first, once for each launch.
std::string workload_with(const TempDir& dir, const std::string& last_arguments) {
  dir.write("k.s", R"(id.argument r0, 0
                      id.argument r1, 1
                      load.i32 r2, [r0]
                      add r2, r2, r1
                      store.i32 [r0], r2
                      loop r2
                        nop
                      endloop)");
  dir.write("a.csv", "1\n12\n");
  dir.write("b.csv", "33\n");
  return dir.write("workload.toml", R"(program = "k.s"
[buffers]
a = { type = "i32", values = [1, 2], expect = "a.csv" }
b = { type = "i32", values = [3], expect = "b.csv" }
[[launches]]
name = "both"
steps = [{ kernel = "main", arguments = ["a + 4", 10] },
         { kernel = "main", arguments = )" +
                                        last_arguments + " }]\n");
}

TEST_CASE("one kernel serves launches with different arguments", "[job]") {
  const TempDir dir;
  const std::string workload = workload_with(dir, R"(["b", "15 * a.size"])");
  const std::string trace = dir.path() / "run.trace";
  const std::string cycles = run_checked(workload, {}, {"--trace", trace}).json("/cycles");
  CHECK(command({"replay", trace, "--json", "-"}).json("/cycles") == cycles);
  CHECK(command({"run", workload, "--mode", "timing", "--json", "-"}).json("/cycles") == cycles);
}

TEST_CASE("a missing or a mistyped argument is reported at its line", "[job]") {
  const TempDir dir;
  require_failure({"run", workload_with(dir, R"(["b"])")}, 3, {"no argument 1", "k.s:2"});
  require_failure({"run", workload_with(dir, R"(["c", 1])")}, 2, {"workload.toml:8", "'c'"});
  require_failure({"run", workload_with(dir, R"(["b", 1.5])")}, 2, {"workload.toml:8"});
}

}  // namespace
}  // namespace hdcsim::test
