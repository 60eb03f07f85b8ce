// A sweep gives the same results however it ran, and keeps a point only while it holds.
#include <fstream>

#include <fmt/core.h>

#include "tests/sim/tools/sweep/sweeps.hpp"

namespace hdcsim::test {
namespace {

namespace fs = std::filesystem;

void require_counts(const Arguments& arguments, std::size_t run, std::size_t kept) {
  const Reply reply = command(arguments);
  INFO(reply.err);
  REQUIRE_THAT(reply.out, ContainsSubstring(counts_text(run, kept)));
}

TEST_CASE("200 points give one results.csv with 1 job, 2 jobs, and a kill", "[sweep]") {
  const Counting counting;
  REQUIRE(command(counting.sweep_of_200("one") + Arguments{"--jobs", "1"}).status == 0);
  REQUIRE(command(counting.sweep_of_200("two") + Arguments{"--jobs", "2"}).status == 0);
  REQUIRE(read_results(counting.out("one")).size() == 200);

  const Arguments killed =
      Arguments{built_program()} + counting.sweep_of_200("killed") + Arguments{"--jobs", "2"};
  counting.close_gate();
  {
    const Process sweep(killed, counting.out("log"));
    // All before n = 7, and the first of those, which makes no machine.
    REQUIRE(eventually([&] { return stored_points(counting.out("killed")) == 121; }));
    require_failure(counting.sweep_of_200("killed"), 2, {"another sweep is running"});
  }
  counting.open_gate();
  CHECK_THAT(Process(killed, counting.out("log")).finish().out,
             ContainsSubstring(counts_text(79, 121)));

  for (const char* file : {"results.csv", "report.html"}) {
    CHECK(read_bytes(counting.out("two") / file) == read_bytes(counting.out("one") / file));
    CHECK(read_bytes(counting.out("killed") / file) == read_bytes(counting.out("one") / file));
  }
}

TEST_CASE("a point is simulated again after any change to its inputs", "[sweep]") {
  const TempDir folder;
  folder.write("inner.s", "nop");
  folder.write("w.s", ".include \"inner.s\"");
  folder.write("x.csv", "1,2\n");
  folder.write("y.csv", "1,2\n");
  folder.write("base.toml", "clock_ghz = 1.0");
  const std::string workload = R"(
      program = "w.s"
      parameters.n = 1
      buffers.x = { type = "i32", file = "x.csv", expect = "y.csv" })";
  Arguments sweep{"sweep",  folder.write("w.toml", workload),
                  "--arch", folder.write("a.toml", "extends = 'base.toml'"),
                  "--out",  folder.path() / "out",
                  "--vary", "seed=1,2"};
  require_counts(sweep, 2, 0);
  const std::vector<std::pair<std::string, std::string>> edits{
      {"w.s", ".include \"inner.s\"\nnop"},
      {"inner.s", "nop\nnop"},
      {"w.toml", workload + "\nmetrics.m = 1"},
      {"x.csv", "1,3\n"},
      {"y.csv", "1,3\n"},
      {"base.toml", "clock_ghz = 2.0"},
      {"inner.s", "nop"}};
  for (const auto& [file, text] : edits) {
    INFO(file);
    require_counts(sweep, 0, 2);
    folder.write(file, text);
    require_counts(sweep, 2, 0);
  }
  for (const char* option : {"--param=n=2", "--set=shared.banks=2", "--max-cycles=9999",
                             "--technology=7nm", "--mode=functional"}) {
    INFO(option);
    sweep.emplace_back(option);
    require_counts(sweep, 2, 0);
  }
  require_counts(sweep + Arguments{"--require", "seed > 1", "--jobs", "1"}, 0, 2);
}

TEST_CASE("a mistyped rerun destroys no finished point", "[sweep]") {
  const TempDir folder;
  const fs::path out = folder.path() / "out";
  const auto data = [&](const char* name) { return "-px=" + (folder.path() / name).string(); };
  folder.write("data.csv", "1,2\n");
  folder.write("other.csv", "3,4\n");
  folder.write("w.s", "nop");
  const std::string workload = folder.write("w.toml", R"(
      program = "w.s"
      parameters.x = { path = "" }
      buffers.x = { type = "i32", file = "x" })");
  const Arguments sweep{"sweep", workload, "--out", out, "--vary=seed=1,2"};
  require_failure(sweep + Arguments{data("dta.csv")}, 2, {"dta.csv: no such file"});
  CHECK_FALSE(fs::exists(out));
  require_counts(sweep + Arguments{data("data.csv")}, 2, 0);
  const std::string results = read_bytes(out / "results.csv");

  require_failure(sweep + Arguments{data("dta.csv")}, 2, {"nothing was changed", "dta.csv"});
  require_failure(sweep + Arguments{data("data.csv"), "--vary=clusters=0"}, 2, {"clusters"});
  require_failure({"sweep", folder.path() / "t.trace", "--out", out, "--vary=clusters=1"}, 2,
                  {"no such file"});
  require_failure(sweep + Arguments{fmt::format("--vary=x={0}/data.csv,{0}/out/results.csv",
                                                folder.path().string())},
                  2, {"the input and the sweep's output"});
  CHECK(read_bytes(out / "results.csv") == results);

  // These slips make a sweep that runs.
  for (const Arguments& slip : {Arguments{data("other.csv")},
                                {data("data.csv"), "--arch=edge"},
                                {data("data.csv"), "--max-cycles=1"},
                                {data("data.csv"), "--vary=clusters=2"}}) {
    INFO(slip.back());
    require_counts(sweep + slip, 2, 0);
    require_counts(sweep + Arguments{data("data.csv")}, 0, 2);
    CHECK(read_bytes(out / "results.csv") == results);
  }
  require_counts(sweep + Arguments{data("other.csv")}, 0, 2);
}

TEST_CASE("a change to data that only the host sees is a change too", "[sweep]") {
  const TempDir folder;
  folder.write("train/a.txt", "aaaaaaaa");
  folder.write("train/b.txt", "bbbbbbbb");
  folder.write("test/a.txt", "aaaaa");
  const fs::path out = folder.path() / "test/out";
  const Arguments sweep{"sweep",  "language",
                        "--vary", "dim=256",
                        "--out",  out,
                        "-p",     "train=" + (folder.path() / "train").string(),
                        "-p",     "test=" + (folder.path() / "test").string()};
  require_counts(sweep, 1, 0);
  require_counts(sweep, 0, 1);
  CHECK(column_of(out, "accuracy") == Arguments{"1"});
  // The same sentence with another true label leaves every buffer as it was.
  fs::rename(folder.path() / "test/a.txt", folder.path() / "test/b.txt");
  require_counts(sweep, 1, 0);
  CHECK(column_of(out, "accuracy") == Arguments{"0"});
}

TEST_CASE("another build keeps no point", "[sweep]") {
  const Counting counting;
  const fs::path copy = counting.out("hdcsim");
  fs::copy_file(built_program(), copy);
  const auto output = [&] {
    return Process(Arguments{copy} + counting.sweep() + Arguments{"--vary", "n=1"},
                   counting.out("log"))
        .finish()
        .out;
  };
  CHECK_THAT(output(), ContainsSubstring(counts_text(1, 0)));
  CHECK_THAT(output(), ContainsSubstring(counts_text(0, 1)));
  std::ofstream(copy, std::ios::app) << '\0';
  CHECK_THAT(output(), ContainsSubstring(counts_text(1, 0)));
}

TEST_CASE("a dead worker and an edit during the sweep leave points to run again", "[sweep]") {
  const Counting counting;
  const Arguments sweep =
      Arguments{built_program()} + counting.sweep() + Arguments{"--vary", "n=6,7", "--jobs", "1"};
  counting.close_gate();
  // The kernel ends the held worker.
  Process limited(Arguments{"prlimit", "--cpu=2", "--core=0"} + sweep, counting.out("log"));
  REQUIRE(eventually([&] { return stored_points(counting.out()) == 1; }));
  counting.folder.write("count.s.new", read_text(counting.out("count.s")) + "\nnop");
  fs::rename(counting.out("count.s.new"), counting.out("count.s"));
  CHECK(limited.finish().status == 3);
  CHECK(column_of(counting.out(), "status") == Arguments{"missing", "crashed"});
  CHECK_THAT(column_of(counting.out(), "reason").at(1), ContainsSubstring("signal"));
  counting.open_gate();
  CHECK_THAT(Process(sweep, counting.out("log")).finish().out,
             ContainsSubstring(counts_text(2, 0)));
}

TEST_CASE("a sweep's folder survives damage, and others' files survive a sweep", "[sweep]") {
  const Counting counting;
  const Arguments sweep = counting.sweep() + Arguments{"--vary", "n=1,2"};
  require_counts(sweep, 2, 0);
  const std::string before = read_bytes(counting.out() / "results.csv");
  for (const char* damage : {"", "{\"status\":", "[]", R"({"status":"ok","reason":7})"}) {
    for (const auto& entry : fs::directory_iterator(counting.out() / "points"))
      write_file(entry.path(), damage);
    require_counts(sweep, 2, 0);
    CHECK(read_bytes(counting.out() / "results.csv") == before);
  }
  counting.folder.write("out/sweep.toml", "format = 2");
  require_failure(sweep, 2, {"sweep.toml", "format"});
  fs::remove(counting.out() / "sweep.toml");
  require_failure(sweep, 2, {"results.csv", "no sweep wrote this"});
  CHECK(read_bytes(counting.out() / "results.csv") == before);
}

}  // namespace
}  // namespace hdcsim::test
