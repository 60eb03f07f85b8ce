#include <cmath>

#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"

namespace hdcsim::test {
namespace {

using Catch::Approx;
using Catch::Matchers::ContainsSubstring;

TEST_CASE("compare gives what separate runs give, and explains the difference", "[compare]") {
  const Arguments arguments{"compare",  "dollar-of-mexico", "atomics", "--arch",
                            "edge",     "--arch",           "default", "-p",
                            "dim=2048", "--json",           "-"};
  const Reply both = command(arguments);
  REQUIRE(both.status == 0);
  const Reply alone = run_checked("dollar-of-mexico", {"dim=2048"});
  for (const std::string key :
       {"/cycles", "/seconds", "/estimate", "/check", "/parameters", "/hashes"})
    CHECK(both.json("/runs/1" + key) == alone.json(key));
  CHECK(both.json("/runs/2/workload") == "\"atomics\"");

  const double before = both.number("/runs/0/seconds");
  const double after = both.number("/runs/1/seconds");
  CHECK(both.number("/runs/1/speedup") == Approx(before / after));
  CHECK(both.sum("/runs/1/moved_seconds") == Approx(after - before));
  CHECK(both.number("/machines/1/speedup") ==
        Approx(std::sqrt(both.number("/runs/1/speedup") * both.number("/runs/3/speedup"))));
  CHECK(both.number("/host/runs/0/reference_seconds") > 0);
  CHECK(both.stable_json() == command(arguments).stable_json());
}

TEST_CASE("compare takes a trace, and names the parameter and the stall", "[compare]") {
  const TempDir folder;
  Arguments arguments{
      "compare", folder.write("a.access", "0 load shared 0 16 32 48\n0 load! shared 0\n").string(),
      "--arch",  folder.write("one/x.toml", "shared.banks = 4").string(),
      "--arch",  folder.write("two/x.toml", "shared.banks = 16").string(),
      "--set",   "clusters=1"};
  CHECK_THAT(command(arguments).out,
             ContainsSubstring("x (2) has") && ContainsSubstring("shared.banks") &&
                 ContainsSubstring("gains most in") && ContainsSubstring("not checked"));
  arguments.insert(arguments.end(), {"--json", "-"});
  const Reply reply = command(arguments);
  CHECK(reply.json("/differences") == "{\"shared.banks\":[4,16]}");
  CHECK(reply.number("/runs/0/cycles") - reply.number("/runs/1/cycles") == 3);
  CHECK(reply.number("/runs/1/moved_seconds/shared_memory") < 0);
  CHECK(reply.number("/runs/1/cores") == 4);
  arguments.insert(arguments.end(), {"-p", "n=1"});
  require_failure(arguments, 2, {"a trace has no parameters"});
}

TEST_CASE("compare gives its answer first, and the parameters last", "[compare]") {
  const std::string text =
      command({"compare", "atomics", "--arch", "edge", "--arch", "server"}).out;
  CHECK(text.starts_with("atomics\n  Machine"));
  CHECK(text.substr(text.rfind("\n\n")).starts_with("\n\nParameters that differ\n"));
}

TEST_CASE("compare loads no workload for a machine that it was not given", "[compare]") {
  const TempDir folder;
  folder.write("p.tensor", "assert machine.clusters == 3\nx = x + 1");
  const std::string workload =
      folder.write("w.toml", "program = 'p.tensor'\nbuffers.x = { type = 'i32', shape = 4 }");
  CHECK(command(
            {"compare", "reduce", workload, "--arch=default", "--arch=server", "--set=clusters=3"})
            .status == 0);
}

TEST_CASE("compare fails as run does, and names the machine", "[compare]") {
  const TempDir folder;
  folder.write("mine.s", "nop");
  const std::string wrong =
      folder
          .write("mine.toml",
                 "program = 'mine.s'\n[buffers]\nout = { type = 'u8', shape = 1, expect = [1] }")
          .string();
  const auto on_two = [](Arguments arguments) {
    arguments.insert(arguments.begin(), {"compare", "--arch", "edge", "--arch", "server"});
    return arguments;
  };
  require_failure(on_two({wrong}), 1, {"mine on edge", "mine on server", "buffer 'out'"});
  CHECK_THAT(command(on_two({wrong})).out, ContainsSubstring("FAILED"));
  require_failure(on_two({"atomics", "--max-cycles", "5"}), 3, {"atomics on edge"});
  require_failure(on_two({"atomics", "gemm", "-p", "thread=2"}), 2, {"did you mean 'threads'"});
  require_failure(on_two({}), 2, {"WORKLOAD"});
  require_failure({"compare", "atomics", "--arch", "edge"}, 2, {"at least twice"});
}

}  // namespace
}  // namespace hdcsim::test
