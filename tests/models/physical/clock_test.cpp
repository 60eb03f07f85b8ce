// The clock that a machine can meet, its voltage and its sleep.
#include "base/file.hpp"
#include "sim/run/installation.hpp"
#include "sim/run/run.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"
#include "tests/support/process.hpp"

namespace hdcsim::test {
namespace {

using Catch::Approx;
using Catch::Matchers::ContainsSubstring;

Reply small_run(const Arguments& settings) {
  Arguments words{"run", "language", "-p", "dim=512", "--json", "-"};
  for (const std::string& setting : settings) words = words + Arguments{"--set", setting};
  return command(words);
}

TEST_CASE("every preset meets its clock", "[energy]") {
  for (const std::string& preset : preset_names(presets_folder())) {
    INFO(preset);
    CHECK(die_of(load_architecture(preset)).meets_clock());
  }
}

TEST_CASE("a clock that is missed, and an idealised setting, are warned of", "[energy]") {
  CHECK(small_run({}).json("/warnings") == "[]");
  using Case = std::pair<Arguments, std::string>;
  const auto [settings, words] =
      GENERATE(Case{{"clock_ghz=50"}, "misses its clock of 50 GHz"},
               Case{{"simd.float.latency=1"}, "limited by simd (simd.float.latency)"},
               Case{{"llc.latency=1"}, "limited by llc (llc.latency)"},
               Case{{"voltage=0.6"}, "45nm at 0.6 V allows"},
               Case{{"power.logic_cells=low-leakage"}, "misses its clock"},
               Case{{"power.sample_rate_hz=1e9"}, "misses its sample rate of 1 GHz"},
               Case{{"dram.clock_ps=1", "dram.bus_bytes=1"},
                    "idealised: dram.clock_ps is 1, where hbm2 has 1000"},
               Case{{"global.model=ideal"}, "idealised: its global memory"});
  CHECK_THAT(small_run(settings).json("/warnings"), ContainsSubstring(words));
}

TEST_CASE("the greatest clock is the one that is just met", "[energy]") {
  const double most = small_run({}).number("/estimate/max_clock_ghz");
  CHECK(small_run({"clock_ghz=" + std::to_string(0.999 * most)}).json("/estimate/clock_met") ==
        "true");
  CHECK(small_run({"clock_ghz=" + std::to_string(1.001 * most)}).json("/estimate/clock_met") ==
        "false");
}

TEST_CASE("a machine that misses its clock is not feasible in a sweep", "[energy]") {
  const TempDir folder;
  const Reply reply = command({"sweep", "histogram", "--vary", "clock_ghz=0.5,50", "--minimise",
                               "seconds", "--out", folder.path().string()});
  REQUIRE(reply.status == 0);
  CHECK_THAT(read_text(folder.path() / "results.csv"),
             ContainsSubstring(",true,true,,,") &&
                 ContainsSubstring(",false,false,,\"the machine misses its clock"));
}

TEST_CASE("a lower voltage trades speed for energy", "[energy]") {
  const auto at = [](const std::string& volts) {
    return die_of(load_architecture("default", {"clock_ghz=0.001", "voltage=" + volts}));
  };
  const Die high = at("1.1");
  const Die low = at("0.55");
  const auto price = [](const Die& die) {
    return std::ranges::find(die.units, "simd", &DieUnit::name)->prices.at("simd.bits.integer");
  };
  CHECK(price(low) / price(high) == Approx(0.25).epsilon(0.01));
  CHECK(low.max_clock_ghz() < high.max_clock_ghz() / 2);
  CHECK(low.total(&DieUnit::leakage_watts) < high.total(&DieUnit::leakage_watts) / 2);
}

TEST_CASE("a machine at a kilohertz sleeps between samples", "[energy]") {
  const auto run_with = [](const Arguments& more) {
    return command(Arguments{"run", "language", "--arch", "edge", "--json", "-", "--set",
                             "clock_ghz=1e-6", "--set", "power.sample_rate_hz=0.001"} +
                   more);
  };
  const Reply leaky = run_with({});
  CHECK(leaky.number("/cycles") > 2e7);  // which is past 2^64 femtoseconds
  CHECK(leaky.number("/seconds") == Approx(leaky.number("/cycles") / 1000));
  CHECK(leaky.number("/estimate/query_joules") ==
        Approx(leaky.number("/launches/2/joules") / leaky.number("/metrics/tests")));
  CHECK(leaky.number("/estimate/watts") > 1e-3);
  CHECK(run_with({"--set", "power.gating=true"}).number("/estimate/watts") <
        leaky.number("/estimate/watts") / 3);
  CHECK(run_with({"--set", "power.logic_cells=low-leakage"}).number("/estimate/watts") < 2e-5);
}

}  // namespace
}  // namespace hdcsim::test
