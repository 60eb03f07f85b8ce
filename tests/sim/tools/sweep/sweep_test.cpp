// The grid, the table, constraints and the Pareto front.
#include <set>
#include <sstream>

#include "sim/cli/command.hpp"
#include "sim/run/subject.hpp"
#include "tests/sim/tools/sweep/sweeps.hpp"

namespace hdcsim::test {
namespace {

TEST_CASE("each row of a sweep is what run gives for its point", "[sweep]") {
  const TempDir out;
  REQUIRE(command({"sweep", "language", "--out", out.path(), "--vary", "arch=edge,default",
                   "--vary", "dim=64,256", "--vary", "simd.width_bits=64,512", "--set",
                   "clock_ghz=0.5", "-p", "train_bytes=500", "--technology", "7nm"})
              .status == 0);
  CHECK(column_of(out.path(), "dim") ==
        Arguments{"64", "64", "256", "256", "64", "64", "256", "256"});
  for (const CsvRecord& row : read_results(out.path())) {
    const Subject subject{"language", {"dim=" + row.at("dim"), "train_bytes=500"}};
    const RunResult alone = subject.simulate(load_architecture(
        row.at("arch"),
        {"simd.width_bits=" + row.at("simd.width_bits"), "clock_ghz=0.5", "technology=7nm"}));
    const Die die = die_of(alone.architecture);
    CHECK(row.at("status") == "ok");
    CHECK(row.at("checked") == "true");
    CHECK(std::stoull(row.at("cycles")) == alone.total.cycles);
    CHECK(std::stod(row.at("seconds")) == static_cast<double>(alone.total.cycles) / 0.5e9);
    CHECK(std::stod(row.at("accuracy")) == std::get<double>(alone.metrics.at(0).second));
    CHECK(std::stoull(row.at("launch.test.cycles")) == alone.launches.back().statistics.cycles);
    CHECK(std::stod(row.at("energy_j")) == die.joules(alone.total));
    CHECK(std::stod(row.at("area_mm2")) == die.total(&DieUnit::square_mm));
  }
}

TEST_CASE("a sweep replays a trace", "[sweep]") {
  const TempDir folder;
  const std::string trace = folder.write("t.access", "0 add.u32 shared 0 16 32 48 64 80 96 112\n");
  const auto out = folder.path() / "out";
  const Arguments sweep{"sweep", trace, "--out", out, "--vary", "shared.banks=4,32"};
  REQUIRE(command(sweep).status == 0);
  for (const CsvRecord& row : read_results(out)) {
    CHECK(row.at("cycles") == command({"replay", trace, "--set",
                                       "shared.banks=" + row.at("shared.banks"), "--json", "-"})
                                  .json("/cycles"));
  }
  CHECK_THAT(command(sweep).out, ContainsSubstring(counts_text(0, 2)));
  folder.write("t.access", "0 add.u32 shared 0 4\n");
  CHECK_THAT(command(sweep).out, ContainsSubstring(counts_text(2, 0)));
  require_failure(sweep + Arguments{"-p", "dim=1"}, 2, {"is a trace"});
}

TEST_CASE("values may be ranges, and text may hold commas", "[sweep]") {
  const Counting counting;
  const auto values = [&](const std::string& key, const std::string& list) {
    REQUIRE(command(counting.sweep() + Arguments{"--vary", key + "=" + list}).status == 0);
    return column_of(counting.out(), key);
  };
  CHECK(values("n", "1..3, 10..21+5,32..200x2") ==
        Arguments{"1", "2", "3", "10", "15", "20", "32", "64", "128"});
  CHECK(values("seed", "9223372036854775806..9223372036854775807").size() == 2);
  CHECK(values("note", "a\\,b,,1..2") == Arguments{"a,b", "", "1..2"});
  CHECK(values("arch.clock_ghz", "0.50,2") == Arguments{"0.5", "2"});
  CHECK(values("simd.split_pipes", "true,false") == Arguments{"true", "false"});
}

TEST_CASE("a sample is seeded, has no repeats, and can grow", "[sweep]") {
  const Counting counting;
  const Arguments sweep = counting.sweep() + Arguments{"--vary", "n=1..12", "--sample"};
  const auto sample = [&](const Arguments& options) {
    REQUIRE(command(sweep + options).status == 0);
    const Arguments cells = column_of(counting.out(), "n");
    return std::set(cells.begin(), cells.end());
  };
  const auto six = sample({"6"});
  CHECK(six.size() == 6);
  CHECK_THAT(command(sweep + Arguments{"9"}).out, ContainsSubstring(counts_text(3, 6)));
  CHECK(sample({"6"}) == six);
  CHECK(sample({"6", "--sample-seed", "2"}) != six);
  CHECK(sample({"100"}).size() == 12);
  CHECK(sample({"2", "--vary", "seed=1..100000"}).size() <= 2);
}

TEST_CASE("failed points are recorded with their reason", "[sweep]") {
  const Counting counting;
  const Arguments sweep = counting.sweep() + Arguments{"--max-cycles", "10000", "--vary"};
  const Reply reply = command(sweep + Arguments{"n=0,1,100000", "--vary", "shared.banks=4,0"});
  CHECK(reply.status == 0);
  CHECK_THAT(reply.out, ContainsSubstring("6 points: 1 ok, 4 invalid, 1 fault."));
  const std::vector<CsvRecord> rows = read_results(counting.out());
  CHECK_THAT(rows[0].at("reason"), ContainsSubstring("'n' must be an integer from 1"));
  CHECK_THAT(rows[3].at("reason"), ContainsSubstring("'shared.banks' must be"));
  CHECK_THAT(rows[4].at("reason"), ContainsSubstring("count.s:"));
  CHECK(rows[4].at("cycles").empty());
  CHECK_THAT(read_bytes(counting.out() / "report.html"), ContainsSubstring("count.s:"));

  require_failure(sweep + Arguments{"n=0"}, 2, {"every point failed", "'n' must be"});
  require_failure(sweep + Arguments{"n=100000"}, 3, {"every point failed"});
  counting.folder.write("gate.s", "mov r1, 50");
  require_failure(sweep + Arguments{"n=6,7"}, 1, {"wrong result"});
  CHECK(column_of(counting.out(), "status") == Arguments{"ok", "mismatch"});
  CHECK(column_of(counting.out(), "pareto") == Arguments{"true", "false"});
}

TEST_CASE("the front is the feasible points that no feasible point beats", "[sweep]") {
  const Counting counting;
  const Arguments sweep =
      counting.sweep() + Arguments{"--vary",     "n=1..8",
                                   "--vary",     "seed=1..6",
                                   "--column",   "cost=int(n * 7 + seed * 3) % 5 + n / 2",
                                   "--column",   "gain=int(n * seed) % 7",
                                   "--minimise", "cost",
                                   "--maximise", "gain"};
  for (const int least : {1, 4}) {
    REQUIRE(command(sweep + Arguments{"--require", "n >= " + std::to_string(least), "--require",
                                      "checked && seed != 6"})
                .status == 0);
    const std::vector<CsvRecord> rows = read_results(counting.out());
    const auto feasible = [&](const CsvRecord& row) {
      return std::stoi(row.at("n")) >= least && row.at("seed") != "6";
    };
    CHECK(rows[0].at("cost") == "0.5");
    for (const CsvRecord& row : rows) {
      bool beaten = false;
      for (const CsvRecord& other : rows) {
        const double saving = std::stod(row.at("cost")) - std::stod(other.at("cost"));
        const double gain = std::stod(other.at("gain")) - std::stod(row.at("gain"));
        beaten = beaten || (feasible(other) && saving >= 0 && gain >= 0 && saving + gain > 0);
      }
      CHECK((row.at("feasible") == "true") == feasible(row));
      CHECK((row.at("pareto") == "true") == (feasible(row) && !beaten));
    }
  }
}

TEST_CASE("a functional sweep has results but no time", "[sweep]") {
  const TempDir out;
  const Reply reply = command(
      {"sweep", "language", "--out", out.path(), "--vary", "dim=8,2048", "--mode", "functional"});
  CHECK_THAT(reply.out, ContainsSubstring("Pareto front: most accuracy\n"));
  CHECK(column_of(out.path(), "cycles") == Arguments{"", ""});
  CHECK(column_of(out.path(), "pareto") == Arguments{"false", "true"});
}

TEST_CASE("a timing sweep has the cycles of a timed one, and checks nothing", "[sweep]") {
  const TempDir out;
  const Arguments sweep{"sweep", "gemm", "--out", out.path(), "--vary", "k=16,32"};
  REQUIRE(command(sweep).status == 0);
  const Arguments cycles = column_of(out.path(), "cycles");
  REQUIRE(command(sweep + Arguments{"--mode", "timing"}).status == 0);
  CHECK(column_of(out.path(), "cycles") == cycles);
  CHECK(column_of(out.path(), "checked") == Arguments{"false", "false"});
}

TEST_CASE("users' text stays text in a sweep's CSV and page", "[sweep]") {
  const Counting counting;
  REQUIRE(command(counting.sweep() +
                  Arguments{"--vary", "note==1+1,@a,-b, +c,\"q\"\n;,<script>alert(1)</script>",
                            "--vary", "seed=-5"})
              .status == 0);
  const Arguments expected{"'=1+1", "'@a", "'-b", "' +c", "\"q\"\n;", "<script>alert(1)</script>"};
  CHECK(column_of(counting.out(), "note") == expected);
  CHECK(column_of(counting.out(), "said") == expected);
  CHECK(column_of(counting.out(), "seed").front() == "-5");
  const std::string page = read_bytes(counting.out() / "report.html");
  CHECK_THAT(page, !ContainsSubstring("<script>alert"));
  CHECK_THAT(page, ContainsSubstring("&#60;script&#62;alert"));
}

TEST_CASE("a workload's names never replace another column", "[sweep]") {
  const TempDir folder;
  folder.write("w.s", "nop");
  const auto out = folder.path() / "out";
  const Arguments sweep{"sweep", folder.write("w.toml", R"(
      program = "w.s"
      parameters = { clusters = 1, status = 1 }
      metrics = { cycles = "clusters * 100", endless = "inf" })"),
                        "--out", out, "--vary"};
  require_failure(sweep + Arguments{"clusters=1"}, 2, {"arch.clusters or workload.clusters"});
  require_failure(sweep + Arguments{"status=1"}, 2, {"workload.status"});
  REQUIRE(command(sweep + Arguments{"workload.clusters=70"}).status == 0);
  const CsvRecord row = read_results(out).at(0);
  CHECK(row.at("metrics.cycles") == "7000");
  CHECK(row.at("cycles") != "7000");
  CHECK(row.at("endless") == "inf");
}

TEST_CASE("a mistaken sweep is refused with its cause", "[sweep]") {
  const Counting counting;
  const auto refused = [&](const Arguments& options, const std::string& phrase) {
    require_failure(counting.sweep() + options, 2, {phrase});
  };
  refused({}, "--vary");
  refused({"--vary", "shared.bnaks=1"}, "did you mean 'shared.banks'");
  refused({"--vary", "n="}, "expected values");
  refused({"--vary", "n=1,two"}, "not 'two'");
  refused({"--vary", "n=1,01"}, "given twice");
  refused({"--vary", "n=5..1"}, "does not rise");
  refused({"--vary", "n=0..8x2"}, "does not rise");
  refused({"--vary", "n=1..999999999"}, "at most");
  refused({"--vary", "n=1..1000", "--vary", "seed=1..1000"}, "--sample");
  refused({"--vary", "n=1", "--vary", "workload.n=2"}, "varied twice");
  refused({"--vary", "arch=egde"}, "edge");
  refused({"--vary", "n=1", "--jobs", "0"}, "at least 1");
  refused({"--vary", "n=1", "--sample", "0"}, "at least 1");
  refused({"--vary", "n=1", "--partition", "p"}, "needs --slurm");
  refused({"--vary", "n=1", "--slurm", "--sbatch", "time=5"}, "one whole option");
  refused({"--vary", "n=1", "--column", "cycles=1"}, "already a column");
  CHECK_FALSE(std::filesystem::exists(counting.out()));
  refused({"--vary", "n=1", "--require", "cylces < 5"}, "did you mean 'cycles'");
  refused({"--vary", "n=1", "--require", "cycles"}, "expected a comparison");
  refused({"--vary", "n=1", "--minimise", "secnods"}, "did you mean 'seconds'");
  refused({"--vary", "n=1", "--rows", "1"}, "from 0 to 0");
  require_failure({"sweep", "language", "--vary", "dim=1"}, 2, {"--out"});
}

TEST_CASE("a sweep shows progress on a terminal only", "[sweep]") {
  const Counting counting;
  const Arguments grid{"--vary", "n=1..3"};
  CHECK(command(counting.sweep("quiet") + grid).err.empty());
  std::ostringstream out;
  std::ostringstream err;
  CHECK(run_command_line(counting.sweep() + grid, out, err, true) == 0);
  CHECK_THAT(err.str(), ContainsSubstring("2 of 3 points"));
}

}  // namespace
}  // namespace hdcsim::test
