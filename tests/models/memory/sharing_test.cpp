// The L1's banks and prefetcher, the interconnect and the slices, against docs/memory.md.
#include <fmt/core.h>

#include "tests/support/catch.hpp"
#include "tests/support/programs.hpp"

namespace hdcsim::test {
namespace {

using Settings = std::vector<std::string>;

/// Of 32 lanes so many words apart, with nothing else in their way.
double cycles_for(const std::string& access, int stride, Settings settings) {
  settings.insert(
      settings.begin(),
      {"global.sectors=4", "global.lines_per_cycle=32", "load_store.in_flight=64",
       "llc.bytes_per_cycle=65536", "llc.atomic.interval=0.0001", "llc.atomic.same_interval=0",
       "simd.width_bits=1024", "shared.banks=32", "shared.bank_bytes=4"});
  return cycles_per_step(fmt::format(".shared near, 4096\nvlen 32\nviota.i32 v1, 0, {}\n"
                                     "vgather.i32 v0, [data], v1\nvadd.i32 v1, v1, v0",
                                     stride),
                         access, {.settings = settings, .ideal_memory = false});
}

const std::string kLoad = "vgather.i32 _, [data], v1";
const std::string kStore = "vscatter.i32 [data], v1, 0";
const std::string kAdd = "vatom.add.u32 _, [data], v1, 0";

TEST_CASE("an L1 hit takes as long as its fullest bank of tags or of data", "[memory]") {
  const Settings banked{"global.lines_per_cycle=4", "l1.banks=32"};
  CHECK(cycles_for(kLoad, 1, banked) == 1);
  CHECK(cycles_for(kLoad, 8, banked) == 8);
  CHECK(cycles_for(kLoad, 32, banked) == 32);
  CHECK(cycles_for(kLoad, 33, banked) == 8);
  CHECK(cycles_for(kLoad, 4 * 32 + 1, banked) == 32);
  CHECK(cycles_for("vgather.i64 _, [data], v1", 0, banked) ==
        cycles_for("vgather.i64 _, [data], v1", 0, {}));
  const std::string both = kLoad + "\nvgather.i32 _, [near], v1";
  CHECK(cycles_for(both, 8, {"l1.banks=32"}) == 9);
  CHECK(cycles_for(both, 8, {"l1.banks=32", "l1.unified=true"}) == 16);
}

TEST_CASE("each link has its own width and rate", "[memory]") {
  const Settings links{"l1.bytes=0", "interconnect.up.bytes=32", "interconnect.up.interval=1",
                       "interconnect.mask_bytes=32", "interconnect.down.bytes=64"};
  CHECK(cycles_for(kLoad, 1, links) == 2);
  CHECK(cycles_for(kLoad, 32, links) == 32);
  CHECK(cycles_for(kStore, 1, links) == 4);
  CHECK(cycles_for(kStore, 32, links) == 64);
  CHECK(cycles_for(kAdd, 1, links) == 5);
  CHECK(cycles_for(kAdd, 32, links) == 32);
}

TEST_CASE("a full queue before the link holds up loads that would hit", "[memory]") {
  const auto hit_is_back = [](const std::string& queue) {
    return simulate(
               "load.i32 r1, [data]\nadd r1, r1, 0\nvlen 32\ntime r2\n"
               "vstore.strided.i32 [data + 4096], v0, 128\nload.i32 r1, [data]\nadd r1, r1, 0\n"
               "time r3\nsub r3, r3, r2\nstore.i64 [data], r3",
               {.settings = {"interconnect.up.interval=100", queue}, .ideal_memory = false})
        .read<std::int64_t>(1)[0];
  };
  CHECK(hit_is_back("interconnect.queue=64") < 100);
  CHECK(hit_is_back("interconnect.queue=8") / 100 == 32 - 8);
}

TEST_CASE("atomics queue by slice, a pass for each lane on a word", "[memory]") {
  const auto cycles = [](int stride, const char* slices) {
    return cycles_for(kAdd, stride, {"llc.atomic.sector_interval=1.5", slices});
  };
  CHECK(cycles(1, "llc.slices=1") == 4 * 1.5);
  CHECK(cycles(0, "llc.slices=1") == 32 * 1.5);
  CHECK(cycles(32, "llc.slices=1") == 32 * 1.5);
  CHECK(cycles(32, "llc.slices=2") == 16 * 1.5);
  CHECK(cycles(32, "llc.partitions=4") == 8 * 1.5);
  CHECK(cycles_for("vatom.add.f32 _, [data], v1, 0", 0, {"llc.atomic.float_interval=2.5"}) == 80);
}

TEST_CASE("a slice takes requests at its interval, and a store several times over", "[memory]") {
  const Settings settings{"l1.bytes=0", "llc.interval=0.5", "llc.store_passes=3", "llc.slices=2"};
  CHECK(cycles_for(kLoad, 32, settings) == 8);
  CHECK(cycles_for(kStore, 32, settings) == 24);
}

TEST_CASE("a miss fetches whole blocks, and a prefetcher the lines after", "[memory]") {
  const auto chase = [](const Settings& settings) {
    return simulate("loop 256\nload.i64 r1, [data + r2]\nadd r2, r2, r1\nadd r2, r2, 128\nendloop",
                    {.settings = settings, .ideal_memory = false})
        .statistics;
  };
  const Statistics plain = chase({});
  CHECK(plain.count("dram.read_bytes") == 256 * 64);
  CHECK(chase({"llc.fetch_bytes=128"}).count("dram.read_bytes") == 256 * 128);
  const Statistics ahead = chase({"l1.prefetch_lines=8"});
  CHECK(ahead.count("l1.misses") == 1);
  CHECK(ahead.count("l1.prefetches") == 255 + 8);
  CHECK(ahead.cycles < plain.cycles / 4);
}

TEST_CASE("the first fault is reported, though another cluster has run past it", "[memory]") {
  CHECK_THROWS_WITH(
      simulate(".shared t, 64\nid.group r0\nbne r0, 0, other\n"
               "loop 1000\nstore.u32 [t], r0\nendloop\nstore.u32 [t + 64], r0\n"
               "other:\nloop 10\nload.u32 r2, [data]\nendloop\nstore.u32 [data - 4], r0",
               {.threads = 2, .groups = 2}),
      Catch::Matchers::ContainsSubstring("group 1"));
}

TEST_CASE("a compare reaches a branch, and a flag a mask, after their latencies", "[formulas]") {
  const Setup setup{{"core.compare_latency=13", "core.guard_latency=9", "core.branch_penalty=0"}};
  const auto extra = [&](const std::string& body) {
    return cycles_per_step("", ".scope\n" + body + "\nover:\n.end", setup) -
           cycles_per_step("", ".scope\n" + body + "\nover:\n.end", {{"core.branch_penalty=0"}});
  };
  CHECK(extra("add r1, r1, 1\nbeq r1, 0, over") == 13);
  CHECK(extra("vcmp.eq.i32 f0, v0, 1\nvadd.i32 v0, v0, 2 if f0") == 9);
  CHECK(extra("vcmp.eq.i32 f0, v0, 1\nvmerge.i32 v0, f0, 2, 3") == 0);
  CHECK(extra("vcmp.eq.i32 f0, v0, 1\nbany f0, over") == 9 + 13);
  CHECK(cycles_per_step("", "sleep 1000000", setup) == 1000000);
}

}  // namespace
}  // namespace hdcsim::test
