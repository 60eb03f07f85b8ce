// Which points and workloads a sweep runs: suites, lists of points, pruning, shared references.
#include <cmath>

#include "tests/sim/tools/sweep/sweeps.hpp"
#include "tests/support/native.hpp"

namespace hdcsim::test {
namespace {

TEST_CASE("a suite has a figure for each workload, and their geometric mean", "[sweep]") {
  const TempDir out;
  REQUIRE(command({"sweep", "dollar-of-mexico", "histogram", "--out", out.path(), "--vary",
                   "dim=512,2048", "-p", "bytes=999", "--minimise", "dollar_of_mexico.seconds"})
              .status == 0);
  const double histogram = run_checked("histogram", {"bytes=999"}).number("/cycles");
  for (const CsvRecord& row : read_results(out.path())) {
    const double dollar =
        run_checked("dollar-of-mexico", {"dim=" + row.at("dim")}).number("/cycles");
    CHECK(std::stod(row.at("histogram.cycles")) == histogram);
    CHECK(std::stod(row.at("dollar_of_mexico.cycles")) == dollar);
    CHECK(std::stod(row.at("cycles")) == Catch::Approx(std::sqrt(histogram * dollar)));
    CHECK(row.at("area_mm2") == row.at("histogram.area_mm2"));
  }
  CHECK(column_of(out.path(), "pareto") == Arguments{"true", "false"});
  require_failure({"sweep", "gemm", "histogram", "--out", out.path(), "--vary", "dim=1"}, 2,
                  {"unknown parameter 'dim'"});
}

TEST_CASE("a point fails with any of its suite, and says which", "[sweep]") {
  const Counting counting;
  const Reply reply = command({"sweep", "histogram", counting.folder.path(), "--out",
                               counting.out(), "--max-cycles", "20000", "--vary", "n=1,99999"});
  CHECK(reply.status == 0);
  CHECK(column_of(counting.out(), "status") == Arguments{"ok", "fault"});
  CHECK_THAT(column_of(counting.out(), "reason")[1],
             ContainsSubstring(counting.folder.path().string()));
  CHECK(column_of(counting.out(), "cycles")[1].empty());
  CHECK_FALSE(column_of(counting.out(), "histogram.cycles")[1].empty());
}

TEST_CASE("listed points are those of a grid, and share its results", "[sweep]") {
  const Counting counting;
  const auto listing = [&](const std::string& text) {
    return counting.sweep() + Arguments{"--points", counting.folder.write("p.csv", text)};
  };
  REQUIRE(
      command(counting.sweep() + Arguments{"--vary", "n=1..3", "--vary", "note=a\\,b"}).status ==
      0);
  const Reply reply = command(listing("\xEF\xBB\xBFnote, n\r\n\"a,b\", 3\r\n\r\nc,1\r\n"));
  CHECK_THAT(reply.out, ContainsSubstring(counts_text(1, 1)));
  CHECK(column_of(counting.out(), "said") == Arguments{"a,b", "c"});
  for (const char* text : {"note;n\na,b;3", "note\tn\na,b\t3"})
    CHECK_THAT(command(listing(text)).out, ContainsSubstring(counts_text(0, 1)));
  require_failure(listing("arch\nedgy"), 2, {"p.csv", "did you mean 'edge'"});
  require_failure(listing("n\n1\n2\n1"), 2, {"p.csv:4", "listed twice"});
  require_failure(listing("n,note\n1"), 2, {"p.csv:2", "expected 2 values"});
  require_failure(listing("n\nx"), 2, {"p.csv:2", "'x'"});
  require_failure(listing("nn\n1"), 2, {"p.csv:1", "unknown parameter"});
  require_failure(listing("n\n"), 2, {"a point a line"});
  require_failure(listing("n\n1") + Arguments{"--vary", "note=a"}, 2, {"--points"});
}

TEST_CASE("pruning leaves out only what could not have been feasible", "[sweep]") {
  const Counting counting;
  const Arguments question{"--arch",    "edge",
                           "--vary",    "cluster.cores=1,2,16",
                           "--vary",    "clock_ghz=0.4,9",
                           "--column",  "um2=area_mm2 * 1e6",
                           "--require", "um2 <= 5e6",
                           "--require", "cycles > 0"};
  CHECK_THAT(command(counting.sweep() + question + Arguments{"--prune"}).out,
             ContainsSubstring(counts_text(2, 0)) && ContainsSubstring("4 pruned"));
  CHECK(stored_points(counting.out()) == 2);
  const Arguments feasible = column_of(counting.out(), "feasible");
  const Arguments areas = column_of(counting.out(), "area_mm2");
  CHECK(column_of(counting.out(), "reason")[1] == "it misses its clock");
  CHECK_THAT(command(counting.sweep() + question).out, ContainsSubstring(counts_text(4, 2)));
  CHECK(column_of(counting.out(), "feasible") == feasible);
  CHECK(column_of(counting.out(), "area_mm2") == areas);
}

TEST_CASE("points with the same inputs compute their reference once", "[sweep]") {
  const TempDir dir;
  dir.write("workload.toml", R"(program = "k.s"
reference = "reference.so"
parameters = { n = 1 }
buffers.y = { type = "i32", shape = 1, check = "exact" })");
  dir.write("k.s", "store.i32 [y], n == 3 ? 0 : n");
  dir.write("reference.h", read_bytes(source_dir() / "include/hdcsim/reference.h"));
  const std::string log = (dir.path() / "calls").string();
  dir.write("reference.c", R"(#include "reference.h"
    #include <stdio.h>
    void hdcsim_reference(hdcsim_job* job) {
      FILE* log = fopen(")" + log +
                               R"(", "a");
      fputc('x', log);
      fclose(log);
      *(int*)job->expected(job, "y", "i32") = (int)job->integer(job, "n");
      job->metric(job, "half", job->real(job, "n") / 2);
    })");
  build_reference(dir.path());
  const auto out = dir.path() / "out";
  const auto sweep = [&](const char* values) {
    return command(
        {"sweep", dir.path(), "--out", out, "--vary", values, "--vary", "clusters=1..3"});
  };
  REQUIRE(sweep("n=1,2").status == 0);
  CHECK(read_bytes(log) == "xx");
  CHECK(column_of(out, "half") == Arguments{"0.5", "0.5", "0.5", "1", "1", "1"});
  CHECK(sweep("n=3").status == 1);
  CHECK(column_of(out, "status") == Arguments(3, "mismatch"));
}

TEST_CASE("a shared reference keeps the figures that it works out", "[sweep]") {
  const TempDir out;
  REQUIRE(command({"sweep", "mlp", "--out", out.path(), "--vary", "clusters=1,2"}).status == 0);
  for (const std::string& cell : column_of(out.path(), "reference_accuracy"))
    CHECK(std::stod(cell) > 0.9);
}

}  // namespace
}  // namespace hdcsim::test
