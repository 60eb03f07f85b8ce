
#include <algorithm>
#include <set>

#include "sim/run/run.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace hdcsim {
namespace {

using Catch::Approx;
using Catch::Matchers::ContainsSubstring;

double area_with(const std::vector<std::string>& settings, const Technology& table) {
  return estimate(load_architecture("default", settings), {}, table).square_mm;
}

double unit_joules(const Estimate& cost, const std::string& unit) {
  return std::ranges::find(cost.units, unit, &UnitEstimate::name)->joules;
}

/// Times, policies, and the inside of the DRAM chips, which are not on the die.
bool takes_no_room(const Parameter& parameter) {
  const std::set<std::string> times{"cycles", "clocks", "ps", "GHz", "passes"};
  const std::set<std::string> others{"dram.interleave_bytes", "dram.burst_length", "dram.banks",
                                     "dram.row_bytes", "jitter.seed"};
  return times.contains(parameter.unit) || others.contains(parameter.key);
}

TEST_CASE("every storage and datapath parameter costs area", "[energy]") {
  const Technology table = technology(GENERATE("45nm", "7nm"));
  const Architecture machine;
  // With large caches, longer lines save more in tags than they cost in ports.
  const std::vector<std::string> base{"llc.bytes=65536", "l1.bytes=8192"};
  const auto with = [&](const std::string& setting) {
    return area_with({base[0], base[1], setting}, table);
  };
  const double before = area_with(base, table);
  for (const Parameter& parameter : machine.parameters()) {
    const bool real = parameter.kind == Parameter::Kind::real;
    if ((!real && parameter.kind != Parameter::Kind::integer) || takes_no_room(parameter)) continue;
    const double value = std::stod(parameter.text());
    const auto more = static_cast<std::int64_t>(value == 0 ? 32 : std::max(2 * value, 1.0));
    INFO(parameter.key);
    CHECK(with(parameter.key + "=" + std::to_string(more)) > before);
  }
  for (const char* less :
       {"simd.split_pipes=false", "simd.integer.interval=2", "simd.float.interval=2",
        "simd.special.interval=8", "simd.permute.interval=2", "simd.permute.crossbar_passes=1",
        "reduction.interval=2", "reduction.crossbar_passes=1", "llc.atomic.interval=1",
        "tile.placement=cluster", "tile.placement=none"}) {
    INFO(less);
    CHECK(with(less) < before);
  }
  CHECK(with("tile.dataflow=output-stationary") > before);
}

TEST_CASE("energy is counts times the table, plus leakage", "[energy]") {
  const Architecture machine = load_architecture("default", {"shared.bytes=32768"});
  Statistics counts = Statistics::declared();
  counts.counter("tile.macs.i8") = 1'000'000;
  counts.counter("dram.read_bytes") = 1000;
  counts.counter("shared.bytes") = 8;
  const Estimate active = estimate(machine, counts, technology());
  CHECK(unit_joules(active, "tile") * 1e12 == Approx(1e6 * (0.2 + 0.1)));
  CHECK(unit_joules(active, "dram") * 1e12 == Approx(8000 * 3.9));
  // Horowitz's figure for 32 KB is not in the table, so it checks the law between the sizes.
  CHECK(unit_joules(active, "shared") * 1e12 == Approx(20).epsilon(0.05));
  CHECK(active.leakage_joules == 0);

  counts.cycles = 1'000'000'000;
  const Estimate second = estimate(machine, counts, technology());
  CHECK(second.leakage_joules == Approx(0.010 * second.square_mm));
  CHECK(second.joules - second.leakage_joules == Approx(active.joules));
}

TEST_CASE("multiplies cost by their type, with or without a tile unit", "[energy]") {
  const std::string type = GENERATE("f32", "bf16", "i8");
  const std::string placement = GENERATE("core", "none");
  Job job = load_job("gemm", {"m=32", "n=32", "k=32", "type=" + type});
  const Architecture machine = load_architecture("default", {"tile.placement=" + placement});
  const Statistics counts = run(job, machine).total;
  REQUIRE(counts.counters.at("tile.macs") >= 32 * 32 * 32);
  CHECK(counts.counters.at("tile.macs." + type) == counts.counters.at("tile.macs"));

  const Estimate old = estimate(machine, counts, technology("45nm"));
  const Estimate recent = estimate(machine, counts, technology("7nm"));
  CHECK((unit_joules(old, "tile") > 0) == (placement == "core"));
  CHECK(recent.joules < old.joules);
  CHECK(recent.square_mm < old.square_mm);
}

TEST_CASE("a user's technology table extends a shipped one, and mistakes are named", "[energy]") {
  const test::TempDir folder;
  const auto load = [&](const std::string& text) {
    return technology(folder.write("mine.toml", text).string());
  };
  const Technology mine = load("extends = \"7nm\"\nenergy.mac.f32 = 2\n");
  CHECK(mine.name == "mine");
  CHECK(mine.figure("energy.mac.f32") == 2);
  CHECK(mine.figure("energy.mac.i8") == 0.1);
  CHECK(mine.hash() != technology("7nm").hash());
  CHECK(load("extends = \"7nm\"\n").hash() == technology("7nm").hash());

  CHECK_THROWS_WITH(load("extends = \"7nm\"\nenergy.ad = 1\n"),
                    ContainsSubstring("mine.toml:2") && ContainsSubstring("'energy.add'"));
  for (const std::string bad : {"-1", "nan", "inf", "\"1\"", "true", "[1]"})
    CHECK_THROWS_WITH(load("extends = \"7nm\"\nenergy.add = " + bad), ContainsSubstring("toml:2"));
  CHECK_THROWS_WITH(load("energy.add = 1\n"), ContainsSubstring("is missing"));
  CHECK_THROWS_WITH(load("extends = \"mine.toml\"\n"), ContainsSubstring("circle"));
  CHECK_THROWS_WITH(load("format = 2\n"), ContainsSubstring("newer hdcsim"));
  CHECK_THROWS_WITH(technology("45mn"), ContainsSubstring("did you mean '45nm'"));
}

}  // namespace
}  // namespace hdcsim
