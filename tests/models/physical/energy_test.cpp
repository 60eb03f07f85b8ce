// Energy and area, and the technology files that they come from.
#include <algorithm>

#include <nlohmann/json.hpp>

#include "base/file.hpp"
#include "sim/run/run.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"
#include "tests/support/process.hpp"
#include "tests/support/programs.hpp"

namespace hdcsim::test {
namespace {

using Catch::Approx;
using Catch::Matchers::ContainsSubstring;

Die die_with(const std::vector<std::string>& settings) {
  return die_of(load_architecture("default", settings));
}

const DieUnit& unit_of(const Die& die, const std::string& name) {
  return *std::ranges::find(die.units, name, &DieUnit::name);
}

Statistics counts_of(const std::string& workload, const std::vector<std::string>& parameters,
                     const std::vector<std::string>& settings) {
  const Architecture machine = load_architecture("default", settings);
  Job job = load_job(workload, parameters, Mode::timed, {fit_to(machine)});
  const RunResult result = run(job, machine);
  REQUIRE(result.check.passed() == true);
  return result.total;
}

TEST_CASE("energy is counts times prices, plus the clock and leakage", "[energy]") {
  const Die die = die_with({});
  Statistics counts = Statistics::declared();
  counts.counter("dram.read_bytes") = 1000;
  CHECK(die.joules(counts, unit_of(die, "dram")) * 1e12 == Approx(8000 * 3.9));
  CHECK(die.leakage_joules(counts) == 0);

  const double active = die.joules(counts);
  counts.cycles = 1'000'000'000;
  CHECK(die.leakage_joules(counts) == Approx(die.total(&DieUnit::leakage_watts)));
  CHECK(die.joules(counts) ==
        Approx(active + die.leakage_joules(counts) + 1e9 * die.total(&DieUnit::clock_joules)));
}

TEST_CASE("each kind of work has a price of its own", "[energy]") {
  const Die die = die_with({});
  const auto price = [&](const std::string& kind) {
    return unit_of(die, "simd").prices.at("simd.bits." + kind);
  };
  CHECK(price("logic") < price("integer"));
  CHECK(price("count") < price("integer"));
  CHECK(2 * price("integer") < price("multiply"));
  CHECK(price("multiply") < price("float_multiply"));
  CHECK(price("random") > 20 * price("logic"));
  const auto& macs = unit_of(die, "tile").prices;
  CHECK(20 * macs.at("tile.array_macs.b1") < macs.at("tile.array_macs.i8"));
  CHECK(macs.at("tile.array_macs.i8") < macs.at("tile.array_macs.bf16"));
  CHECK(macs.at("tile.array_macs.bf16") < macs.at("tile.array_macs.f32"));
  CHECK(counts_of("dollar-of-mexico", {}, {}).count("simd.bits.random") > 0);
}

TEST_CASE("each later technology is smaller, faster and spends less", "[energy]") {
  const Statistics counts = counts_of("language", {"dim=512"}, {});
  std::optional<Die> earlier;
  for (const std::string name : {"65nm", "45nm", "28nm", "22nm", "7nm"}) {
    const Die die = die_with({"technology=" + name});
    INFO(name);
    if (earlier) {
      CHECK(die.joules(counts) < earlier->joules(counts));
      CHECK(die.total(&DieUnit::square_mm) < earlier->total(&DieUnit::square_mm));
      CHECK(die.max_clock_ghz() > earlier->max_clock_ghz());
    }
    earlier = die;
  }
}

TEST_CASE("what is left out costs nothing, and its work is done on what is left", "[energy]") {
  using Case = std::tuple<std::string, std::string, std::string, bool>;
  const auto [setting, unit, workload, vanishes] = GENERATE(
      Case{"tile.placement=none", "tile", "gemm", true},
      Case{"tile.rate.f32=0", "tile", "gemm", false},
      Case{"core.has_floats=false", "simd", "polynomial", false},
      Case{"core.has_multiplier=false", "simd", "histogram", false},
      Case{"core.has_special=false", "simd", "attention", false},
      Case{"core.has_generator=false", "simd", "dollar-of-mexico", false},
      Case{"dma.bytes_per_cycle=0", "dma", "mx-gemm", true},
      Case{"shared.bytes=0", "shared", "histogram", true}, Case{"l1.bytes=0", "l1", "spmm", true},
      Case{"llc.bytes=0", "llc", "histogram", false});
  INFO(setting);
  const Die without = die_with({setting});
  const Statistics counts = counts_of(workload, {}, {setting});
  CHECK(unit_of(without, unit).square_mm < unit_of(die_with({}), unit).square_mm);
  CHECK((without.joules(counts, unit_of(without, unit)) == 0) == vanishes);
  const Statistics with = counts_of(workload, {}, {});
  // A cache that is seldom hit only adds its latency.
  const std::string next = unit == "l1" ? "llc.bytes" : "dram.written_bytes";
  if (unit.starts_with('l')) {
    CHECK(counts.count(next) > with.count(next));
  } else {
    CHECK(counts.cycles > with.cycles);
  }
}

TEST_CASE("no instruction gets round a missing multiplier or float unit", "[energy]") {
  const std::string step = GENERATE("cdot.counters r1, c0, c1", "cmerge c0, c1, 12345",
                                    "vreduce.add.f32 r1, v0", "vreduce.mul.i32 r1, v0");
  CHECK(cycles_per_step("", step, {{"core.has_multiplier=false", "core.has_floats=false"}}) >
        4 * cycles_per_step("", step));
}

TEST_CASE("atomics queue in an SRAM, and DMA that overfills one names its line", "[energy]") {
  CHECK(cycles_per_step("vlen 32", "vatom.add.u32 _, [data], v0, 1",
                        {.settings = {"global.model=sram"}, .ideal_memory = false}) >= 32);
  require_failure(
      {"run", "reduce", "--set", "global.model=sram", "--set", "global.sram_bytes=2000"}, 2,
      {"global.sram_bytes is 2000", "dma.copy"});
}

TEST_CASE("a query is the same in timing mode, and unknown in a replay", "[energy]") {
  const TempDir folder;
  const std::string trace = folder.path() / "t.trace";
  const double seconds =
      run_checked("language", {"dim=512"}, {"--trace", trace}).number("/estimate/query_seconds");
  CHECK(command({"run", "language", "-p", "dim=512", "--mode", "timing", "--json", "-"})
            .number("/estimate/query_seconds") == seconds);
  CHECK(command({"replay", trace, "--json", "-"}).json("/estimate/query_seconds") == "null");
}

TEST_CASE("another technology drops a preset's voltage, and unlike machines are warned of",
          "[energy]") {
  CHECK(run_checked("reduce", {}, {"--arch", "h100-sm", "--technology", "22nm"})
            .number("/estimate/volts") == 0.8);
  const TempDir folder;
  const std::string said =
      command({"sweep", "reduce", "--vary", "arch=edge,datta-2019", "--out", folder.path() / "s"})
          .out;
  CHECK_THAT(said, Catch::Matchers::ContainsSubstring("differ in technology: 28nm, 45nm") &&
                       Catch::Matchers::ContainsSubstring("a host's memory"));
  for (const std::string line : {"supply.nominal = 1100", "memory.energy = 0",
                                 "layout.density = 60", "supply.least = 1.2"}) {
    const std::string file = folder.write("t.toml", "extends = '45nm'\n" + line);
    require_failure({"run", "reduce", "--technology", file}, 2,
                    {"t.toml", line.substr(0, line.find(' '))});
  }
}

TEST_CASE("a machine with no DRAM refuses a program that does not fit, by line", "[energy]") {
  const Reply reply = command({"run", "histogram", "--set", "global.model=sram", "--json", "-"});
  CHECK(reply.number("/estimate/units/dram/square_mm") == 0);
  CHECK(reply.number("/estimate/units/sram/square_mm") > 3);
  require_failure(
      {"run", "histogram", "--set", "global.model=sram", "--set", "global.sram_bytes=1024"}, 2,
      {"global.sram_bytes is 1024", ".s:"});
}

TEST_CASE("Intel's tile unit leaves the types that it lacks to the SIMD pipes", "[energy]") {
  const auto macs_a_cycle = [](const std::string& type) {
    const Reply reply = command({"run", "gemm", "--arch", "intel-amx", "-p", "m=128", "-p", "n=128",
                                 "-p", "k=128", "-p", "type=" + type, "--json", "-"});
    return 128.0 * 128 * 128 / reply.number("/cycles");
  };
  CHECK(macs_a_cycle("f32") <= 32);
  CHECK(macs_a_cycle("f64") <= 16);
  CHECK(macs_a_cycle("bf16") > 64);
}

TEST_CASE("spilled and swapped registers are traffic in global memory", "[energy]") {
  const Architecture roomy = load_architecture("default");
  const auto on = [&](const std::vector<std::string>& settings) {
    Job job = load_job("language", {"dim=2048"}, Mode::timed, {fit_to(roomy)});
    return run(job, load_architecture("default", settings)).total;
  };
  const Statistics held = on({});
  const Statistics spilled = on({"core.register_bytes=1"});
  CHECK(spilled.count("core.spilled_bytes") > 1'000'000);
  CHECK(spilled.count("global.bytes") ==
        held.count("global.bytes") + spilled.count("core.spilled_bytes"));
  CHECK(die_with({"core.register_bytes=1"}).joules(spilled) > 2 * die_with({}).joules(held));

  const auto chains = [](const std::string& slots) {
    return counts_of("chain", {"op=barrier", "threads=16"}, {"core.thread_slots=" + slots});
  };
  CHECK(chains("1").count("global.bytes") >
        chains("4").count("global.bytes") + 100 * chains("1").count("core.swaps"));
}

TEST_CASE("the energy of launches, and of source lines, sums to the run's", "[energy]") {
  const Reply reply = command({"run", GENERATE("language", "mx-gemm"), "--profile", "--json", "-"});
  const auto sum = [&](const std::string& list) {
    double joules = 0;
    for (const auto& part : nlohmann::json::parse(reply.json(list)))
      joules += part.value("depth", 0) == 0 ? part.at("joules").get<double>() : 0;
    return joules;
  };
  CHECK(sum("/launches") == Approx(reply.number("/estimate/joules")).epsilon(1e-9));
  CHECK(sum("/profile/lines") == Approx(reply.number("/estimate/joules")).epsilon(1e-9));
}

TEST_CASE("a user's technology extends a shipped one, and mistakes are named", "[energy]") {
  const TempDir folder;
  const auto load = [&](const std::string& text) {
    return die_with({"technology=" + folder.write("mine.toml", text).string()});
  };
  const Die shipped = die_with({"technology=7nm"});
  const Die mine = load("extends = \"7nm\"\nenergy.mac.f32 = 2\n");
  CHECK(mine.technology == "mine");
  CHECK(unit_of(mine, "tile").prices.at("tile.array_macs.f32") == Approx(2e-12).scale(0));
  CHECK(unit_of(mine, "simd").prices == unit_of(shipped, "simd").prices);
  CHECK(mine.technology_hash != shipped.technology_hash);
  CHECK(load("extends = \"7nm\"\n").technology_hash == shipped.technology_hash);

  CHECK_THROWS_WITH(load("extends = \"7nm\"\nenergy.ad = 1\n"),
                    ContainsSubstring("mine.toml:2") && ContainsSubstring("'energy.add'"));
  for (const std::string bad : {"-1", "nan", "inf", "\"1\"", "true", "[1]"})
    CHECK_THROWS_WITH(load("extends = \"7nm\"\nenergy.add = " + bad), ContainsSubstring("toml:2"));
  CHECK_THROWS_WITH(load("energy.add = 1\n"), ContainsSubstring("is missing"));
  CHECK_THROWS_WITH(load("extends = \"mine.toml\"\n"), ContainsSubstring("circle"));
  CHECK_THROWS_WITH(load("format = 3\n"), ContainsSubstring("newer hdcsim"));
  CHECK_THROWS_WITH(die_with({"technology=45mn"}), ContainsSubstring("did you mean '45nm'"));
}

TEST_CASE("every figure of a technology, of either format, has an effect", "[energy]") {
  const Technology whole = technology_of(load_architecture(
      "default",
      {"technology=" + (source_dir() / "tests/release/0.1.0/technology.toml").string()}));
  const Architecture machine = load_architecture(
      "default", {"voltage=0.5", "power.gating=true", "power.memory_cells=low-leakage",
                  "am.kind=crossbar", "crossbar.kind=digital", "crossbar.interval=1"});
  const Architecture with_cam = load_architecture("default", {"am.kind=cam"});
  const auto figures = [&](const Technology& table) {
    const Die die(machine, table);
    std::vector<double> all{die.wake_joules, Die(with_cam, table).total(&DieUnit::square_mm)};
    for (const DieUnit& unit : die.units) {
      all.insert(all.end(), {unit.square_mm, unit.leakage_watts, unit.sleeping_watts,
                             unit.clock_joules, unit.nanoseconds});
      for (const auto& [key, price] : unit.prices) all.push_back(price);
    }
    return all;
  };
  const Technology shipped = technology_of(machine);
  for (const auto& [key, value] : whole.figures) {
    if (key == "supply.least" || key == "supply.most" || key.ends_with("ddr")) continue;
    Technology changed = shipped;
    changed.figures[key] = 1.01 * value;
    INFO(key);
    CHECK(figures(changed) != figures(shipped));
  }
}

TEST_CASE("an architecture finds its technology beside it, and --technology overrides it",
          "[energy]") {
  const TempDir folder;
  folder.write("parts/fab.toml", "extends = \"22nm\"\n");
  const std::string machine =
      folder.write("parts/mine.toml", "technology = \"fab.toml\"\n").string();
  CHECK_THAT(command({"run", "histogram", "--arch", machine}).out,
             ContainsSubstring("Estimates at fab:"));
  CHECK_THAT(command({"run", "histogram", "--arch", machine, "--technology", "65nm"}).out,
             ContainsSubstring("Estimates at 65nm:"));
  require_failure(
      {"run", "histogram", "--arch", folder.write("bad.toml", "\ntechnology = \"5nm\"\n").string()},
      2, {"bad.toml:2", "5nm"});
  require_failure(
      {"run", "histogram", "--arch", folder.write("hot.toml", "\nvoltage = 3\n").string()}, 2,
      {"hot.toml:2", "0.45 to 1.3 V"});

  const Arguments both{"compare", "histogram", "--arch", "edge", "--arch", "h100-sm"};
  CHECK_THAT(command(both).out, ContainsSubstring("differ in technology") &&
                                    ContainsSubstring("45nm for edge and 7nm for h100-sm"));
  CHECK_THAT(command(both + Arguments{"--technology", "7nm"}).out,
             !ContainsSubstring("differ in technology"));
}

}  // namespace
}  // namespace hdcsim::test
