// Caches, global atomics and DRAM against the formulas of docs/memory.md.
#include <fmt/core.h>

#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"
#include "tests/support/programs.hpp"

namespace hdcsim::test {
namespace {

using Settings = std::vector<std::string>;
using Cycles = std::vector<Cycle>;

// Of the default machine.
constexpr Cycle kL1 = 16;
constexpr Cycle kLastLevel = kL1 + 32;
constexpr Cycle kController = kLastLevel + 30;
constexpr Cycle kRowHit = kController + 14 + 2;
constexpr Cycle kRowOpen = kRowHit + 14;

struct Watched : MachineObserver {
  void issued(const IssueEvent& event) override {
    const MemoryUse use = event.record.instruction->memory;
    if (use != MemoryUse::none && use != MemoryUse::transfer)
      latencies.push_back(event.done - event.cycle);
  }
  void dram_requested(const DramEvent& event) override { bursts.push_back(event); }
  [[nodiscard]] std::uint64_t count(const std::string& key) const {
    return statistics.counters.at(key);
  }

  Cycles latencies;
  std::vector<DramEvent> bursts;
  Statistics statistics;
};

Watched watch(const std::string& text, const Settings& settings = {}, std::uint32_t threads = 1,
              std::uint32_t groups = 1) {
  Watched watched;
  watched.statistics =
      simulate(text, {settings, threads, groups, {.observers = {&watched}}, false}).statistics;
  return watched;
}

/// Each load waits for the one before, and then for the bank to rest.
std::string loads_from(const std::vector<int>& offsets) {
  std::string text;
  for (const int offset : offsets)
    text += fmt::format("load.i64 r1, [data + {}]\nloop 80\nadd r1, r1, 1\nendloop\n", offset);
  return text;
}

/// All threads together pass once over the buffer, a KiB each at a time.
std::string stream(const std::string& access) {
  return fmt::format(
      ".include \"grid.s\"\nvlen 256\n.scalar i, at\nfor_each i, {}\nmul at, i, 1024\n{}\nend_each "
      "i",
      kDataBytes / 1024, access);
}

struct Device {
  std::string name;
  Cycle cl, rcd, rp, burst;  ///< in clocks
  double peak;               ///< of a channel, in GB/s
};

Device each_device() {
  return GENERATE(
      Device{"hbm2", 14, 14, 14, 2, 32}, Device{"ddr4", 17, 17, 17, 4, 16 / 0.83},
      Device{"ddr4-3200", 22, 22, 22, 4, 16 / 0.63}, Device{"ddr5", 32, 32, 32, 8, 8 / 0.454},
      Device{"hbm3", 37, 37, 37, 4, 16 / 0.382}, Device{"lpddr4", 17, 15, 15, 8, 16 / 0.83});
}

TEST_CASE("an unloaded access takes the sum of the latencies on its way", "[memory]") {
  CHECK(watch(loads_from({0, 8, 64})).latencies == Cycles{kRowOpen, kL1, kRowHit});
  CHECK(watch(loads_from({0, 8}), {"l1.bytes=0"}).latencies ==
        Cycles{kRowOpen - kL1, kLastLevel - kL1});
  CHECK(watch(loads_from({0, 128, 0}), {"l1.bytes=128"}).latencies ==
        Cycles{kRowOpen, kRowHit, kLastLevel});
  CHECK(watch(loads_from({0, 8}), {"global.model=ideal", "global.ideal_latency=7"}).latencies ==
        Cycles{7, 7});
  // At twice the clock, only the DRAM's own part takes twice the cycles.
  CHECK(watch("load.i64 r1, [data]", {"clock_ghz=2"}).latencies ==
        Cycles{kController + 2 * (kRowOpen - kController)});
}

TEST_CASE("row hits, closed banks and row conflicts cost what the timings say", "[memory]") {
  const Device device = each_device();
  const Settings settings{"dram.device=" + device.name, "dram.clock_ps=1000", "dram.channels=1",
                          "dram.banks=1"};
  const Watched run = watch(loads_from({0, 128, 8192}), settings);
  const Cycle hit = kController + device.cl + device.burst;
  CHECK(run.latencies == Cycles{hit + device.rcd, hit, hit + device.rp + device.rcd});
  for (const char* key : {"dram.row_opens", "dram.row_hits", "dram.row_conflicts"})
    CHECK(run.count(key) == 1);
}

TEST_CASE("rows of one bank open a row cycle apart, and of many banks four in t_faw", "[memory]") {
  const std::string rows = "vlen 9\nvload.strided.i32 v0, [data], 2048";
  CHECK(watch(rows, {"dram.channels=1", "dram.banks=1"}).latencies ==
        Cycles{kRowOpen + 8 * (34 + 14)});
  CHECK(watch(rows, {"dram.channels=1", "dram.banks=1", "dram.t_ras=50"}).latencies ==
        Cycles{kRowOpen + 8 * (50 + 14)});
  const auto many = [&](const char* faw) {
    return watch(rows, {"dram.channels=1", "dram.t_rrd_s=10", faw}).latencies;
  };
  CHECK(many("dram.t_faw=8") == Cycles{kRowOpen + 8 * 10});
  // The window is kept on average: a burst may be as far ahead as the fourth of a run.
  CHECK(many("dram.t_faw=80") == Cycles{kRowOpen + 2 * 80 - 3 * (20 - 10)});
}

TEST_CASE("a refresh holds requests up and closes the rows", "[memory]") {
  // The second load reaches the controller during the refresh that begins in cycle 250.
  const Watched run = watch(loads_from({0, 128}), {"dram.t_refi=250", "dram.t_rfc=150"});
  CHECK(run.statistics.cycles == 250 + 14 + 150 + kRowOpen - kController + 80);
  CHECK(run.count("dram.row_opens") == 2);
  require_failure({"run", "atomics", "--set", "dram.t_refi=100"}, 2, {"dram.t_rfc", "dram.t_refi"});
}

TEST_CASE("a stream gets most of the DRAM's peak, but for its refreshes", "[memory]") {
  const Device device = each_device();
  const bool writes = GENERATE(false, true);
  const Watched run =
      watch(stream(writes ? "vstore.i32 [data + at], v0" : "vload.i32 _, [data + at]"),
            {"dram.device=" + device.name, "llc.bytes=16384", "llc.outstanding=64"}, 4, 2);
  const std::uint64_t bytes = run.count(writes ? "dram.written_bytes" : "dram.read_bytes");
  CHECK(bytes == (writes ? kDataBytes - 16384 : kDataBytes));
  CHECK(run.count(writes ? "dram.read_bytes" : "dram.written_bytes") == 0);
  const double share =
      static_cast<double>(bytes) / static_cast<double>(run.statistics.cycles) / (2 * device.peak);
  CHECK(share > 0.9);
  CHECK(share < 0.97);
  CHECK(run.statistics.utilisation().at("dram") == Catch::Approx(share).epsilon(0.001));
}

TEST_CASE("outstanding misses and the last level's width limit a stream", "[memory]") {
  const std::string loads = stream("vload.i32 _, [data + at]");
  constexpr double kLines = kDataBytes / 128.0;
  const auto cycles = [](const Watched& run) { return static_cast<double>(run.statistics.cycles); };
  // A line is two bursts, and one in 16 opens a row.
  const Watched l1 = watch(loads, {"l1.outstanding=1", "dram.t_refi=1000000000"});
  CHECK(cycles(l1) == Catch::Approx(kLines * (kRowHit + 2 - kL1)).epsilon(0.03));
  CHECK(l1.count("l1.miss_wait_cycles") > 0);
  const Watched llc = watch(loads, {"llc.outstanding=1", "dram.t_refi=1000000000"});
  CHECK(cycles(llc) == Catch::Approx(kLines * (kRowHit + 2 - kLastLevel)).epsilon(0.05));
  CHECK(llc.count("llc.miss_wait_cycles") > 0);
  const Watched narrow = watch(loads, {"llc.bytes_per_cycle=8"});
  CHECK(cycles(narrow) == Catch::Approx(kDataBytes / 8.0).epsilon(0.01));
  CHECK(narrow.count("llc.bytes") == kDataBytes);
  CHECK(narrow.count("llc.busy_cycles") == kDataBytes / 8);
}

TEST_CASE("a set evicts its least recently used line", "[memory]") {
  // Two sets of two ways: these lines all fall in the first.
  const Watched run = watch(loads_from({0, 256, 0, 512, 0, 256}), {"l1.bytes=512", "l1.ways=2"});
  CHECK(run.count("l1.hits") == 2);
  CHECK(run.count("l1.misses") == 4);
  CHECK(run.count("llc.hits") == 1);
  CHECK(run.count("llc.misses") == 3);
}

TEST_CASE("a launch empties the L1 and keeps the last level", "[memory]") {
  const TempDir folder;
  folder.write("twice.s", "load.i32 r1, [word]");
  folder.write("workload.toml", R"(format = 1
description = "Loads one word in each of two launches"
program = "twice.s"
buffers.word = { type = "i32", shape = 1 }
launches = [{ name = "main", repeat = 2 }])");
  CHECK(command({"run", folder.path().string(), "--json", "-"}).number("/cycles") ==
        kRowOpen + kLastLevel);
}

TEST_CASE("a load of a sector on its way waits for it, and fetches nothing", "[memory]") {
  const Watched run = watch("load.i64 r1, [data]\nload.i64 r2, [data + 8]");
  CHECK(run.latencies == Cycles{kRowOpen, kRowOpen - 1});
  CHECK(run.bursts.size() == 1);
}

TEST_CASE("lanes merge into lines, and only the sectors used are fetched", "[memory]") {
  const auto strided = [](int stride) {
    const Watched run = watch(fmt::format("vlen 32\nvload.strided.i32 v0, [data], {}", stride),
                              {"global.sectors=4", "dram.bus_bytes=8"});
    return Cycles{run.count("global.lines"), run.count("dram.read_bytes") / 32};
  };
  CHECK(strided(0) == Cycles{1, 1});
  CHECK(strided(4) == Cycles{1, 4});
  CHECK(strided(64) == Cycles{16, 32});
  CHECK(strided(128) == Cycles{32, 32});
}

TEST_CASE("a partial store fetches its sector, and eviction writes it back", "[memory]") {
  const Watched run =
      watch("store.i32 [data + 64], 1\nload.i32 r1, [data + 1024]", {"llc.bytes=128"});
  CHECK(run.latencies.at(0) == kLastLevel);
  CHECK(run.count("llc.write_backs") == 1);
  std::string seen;
  for (const DramEvent& burst : run.bursts)
    seen += fmt::format("{} {}+{} @{}; ", burst.write ? 'W' : 'R', burst.address, burst.bytes,
                        burst.cycle - kController);
  CHECK(seen == "R 64+64 @0; W 64+64 @1; R 1024+64 @1; ");
}

TEST_CASE("a launch lasts until the DRAM traffic that it caused is over", "[memory]") {
  CHECK(watch("store.i32 [data], 1").statistics.cycles == kRowOpen);
  const Watched run = watch("vlen 256\nvstore.strided.i32 [data], v0, 64", {"dram.bus_bytes=1"});
  CHECK(run.statistics.utilisation().at("dram") <= 1);
}

TEST_CASE("global atomics queue on one address and overlap on different ones", "[memory]") {
  const auto last = [](const std::string& atomics, const Settings& settings = {}) {
    return watch(
        "vlen 32\nviota.i32 v1, 0, 1\nvload.i32 v0, [data]\nvadd.i32 v1, v1, v0\n" + atomics,
        settings);
  };
  constexpr Cycle kAtomic = kLastLevel + 8;
  CHECK(last("vatom.add.u32 _, [data], v1, 1").latencies.back() == kAtomic + 1);
  CHECK(last("vatom.add.u32 _, [data], v1, 1", {"llc.atomic.interval=2"}).latencies.back() ==
        kAtomic + 63);
  const Watched same = last("vatom.add.u32 _, [data], v0, 1", {"llc.atomic.same_interval=10"});
  CHECK(same.latencies.back() == kAtomic + 31 * 10);
  CHECK(same.count("llc.atomic.operations") == 32);
  CHECK(same.count("llc.atomic.wait_cycles") == 10 * 31 * 32 / 2);
  // A queue on one word holds up neither its neighbour nor, once it is over, itself.
  CHECK(last("vatom.add.u32 _, [data], v0, 1\natom.add.u32 _, [data + 4], 1").latencies.back() <=
        kAtomic + 1);
  CHECK(last("atom.add.u32 r1, [data], 1\natom.add.u32 r1, [data], 1").latencies.back() == kAtomic);
  CHECK(last("atom.add.u32 r1, [data], 1\nload.u32 r1, [data]").latencies.back() == kLastLevel);

  const Watched everyone = watch("loop 100\natom.add.u32 _, [data], 1\nendloop", {}, 4, 4);
  CHECK(everyone.statistics.cycles == kRowOpen + (1600 - 1) * 4 + 1);
}

TEST_CASE("an access booked far ahead does not keep another cluster out", "[memory]") {
  // Group 0 asks at once for lines that its two outstanding misses spread over 100,000 cycles.
  const Watched run =
      watch(R"(
    id.group r1
    bne r1, 0, other
    hdim 1048576
    hload h0, [data]
    hload h1, [data + 131072]
    halt
  other:
    loop 1000
      add r1, r1, 1
    endloop
    load.i64 r1, [data + 524288])",
            {"l1.outstanding=2", "dram.banks=1", "core.register_bytes=1000000"}, 1, 2);
  REQUIRE(run.latencies.size() == 3);
  CHECK(run.latencies[2] > 90'000);
  CHECK(run.latencies[0] > 40'000);
  CHECK(run.latencies[1] < 2 * kRowOpen);
}

TEST_CASE("random latencies are bounded and follow their seed", "[memory]") {
  const auto delays = [](int seed) {
    return watch("loop 200\nload.i64 r1, [data]\nendloop",
                 {"global.model=ideal", "jitter.cycles=5", fmt::format("jitter.seed={}", seed)})
        .latencies;
  };
  CHECK(delays(1) == delays(1));
  CHECK(delays(1) != delays(2));
  CHECK(std::ranges::min(delays(3)) == 40);
  CHECK(std::ranges::max(delays(3)) == 45);
}

}  // namespace
}  // namespace hdcsim::test
