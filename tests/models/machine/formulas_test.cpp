// Each rule of docs/timing.md, on the default machine unless a setting says otherwise.
#include "sim/run/run.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/programs.hpp"

namespace hdcsim::test {
namespace {

using Settings = std::vector<std::string>;

double step(const std::string& prologue, const std::string& body, const Settings& settings = {},
            std::uint32_t threads = 1) {
  return cycles_per_step(".shared tile, 65536\n" + prologue, body, {settings, threads});
}

std::uint64_t cycles(const std::string& text, const Settings& settings = {},
                     std::uint32_t threads = 1, std::uint32_t groups = 1) {
  return simulate(text, {settings, threads, groups}).statistics.cycles;
}

std::string tiles(const std::string& shape, const std::string& type = "f32") {
  return "tenable\ntshape " + shape + "\ntload." + type + " x0, [data]\ntload.transposed." + type +
         " y0, [data]";
}

TEST_CASE("an empty program takes one cycle, and work in flight is counted", "[formulas]") {
  CHECK(cycles("halt") == 1);
  const Statistics store =
      simulate("store.u8 [data], 1", {{"global.ideal_latency=1000"}}).statistics;
  CHECK(store.cycles == 1000);
  CHECK(store[cause_named("drain")] == 999);
  CHECK(store[cause_named("idle")] == 7000);
}

TEST_CASE("scalar latencies, issue width and branches", "[formulas]") {
  CHECK(step("", "add r1, r1, 1", {"scalar.latency=5"}) == 5);
  CHECK(step("", "mul r1, r1, 1") == 3);
  CHECK(step("", "add.f32 r1, r1, 1") == 4);
  CHECK(step("", "div r1, r1, 1") == 16);
  CHECK(step("", "nop", {"core.issue_width=4"}) == 0.25);
  CHECK(step("", "bne 0, 0, next\nnext:") == 1);
  CHECK(step("", "beq 0, 0, next\nnext:", {"core.branch_penalty=7"}) == 8);
  CHECK(step("", "div r1, r1, 1", {"cluster.cores=1"}, 4) ==
        16);  // threads hide each other's latency
}

TEST_CASE("a barrier counts each arrival and then releases all", "[formulas]") {
  for (const std::uint32_t threads : {1, 4, 16}) {
    CHECK(step("", "barrier", {"barrier.interval=2", "barrier.latency=12"}, threads) ==
          12 + 2 * threads);
  }
}

TEST_CASE("SIMD work takes beats", "[formulas]") {
  CHECK(step("vlen 100", "vadd.f32 _, v1, v1") == 7);
  CHECK(step("vlen 100", "vadd.f32 v1, v1, v1", {"simd.float.interval=3"}) == 6 * 3 + 4);
  CHECK(step("vlen 100", "vadd.i8 v1, v1, v1") == 1 + 2);
  CHECK(step("vlen 32", "vsqrt.f32 v1, v1") == 4 + 12);
  CHECK(step("vlen 32", "vadd.f32 _, v1, v1\nvadd.i32 _, v1, v1") == 2);
  CHECK(step("vlen 32", "vadd.f32 _, v1, v1\nvadd.i32 _, v1, v1", {"simd.split_pipes=false"}) == 4);
  CHECK(step("vlen 64", "vadd.f32 _, v1, v1", {"simd.pipes=2"}) == 2);
  const std::string fused = "vfma.f32 _, v0, v1, v2";
  CHECK(step("", fused, {"simd.float.switch_cycles=1", "cluster.cores=1"}, 2) == 4);
  CHECK(step("", fused, {"simd.float.switch_cycles=1", "cluster.cores=1", "core.policy=greedy"},
             2) == 2);
  CHECK(step("hdim 10000", "hbind h0, h0, h1") == 19 + 2);
  CHECK(step("hdim 10000", "hrotate h0, h0, 1") == 19 + 3);
  CHECK(step("hdim 10000", "hpermute h0, h0, 1") == 20 * 5 - 1 + 3);
  CHECK(step("hdim 10000\nczero.i16 c0", "cadd c0, h0") == 312 + 2);
  CHECK(step("", "vselect.u32 _, v0, 0", {"simd.permute.crossbar_passes=2"}, 4) == 8);
}

TEST_CASE("too few flags take more passes, and show as a cause", "[formulas]") {
  const std::string body = "vcmp.gt.u8 f0, v0, 0\nvmerge.u8 v0, f0, v0, 1";
  CHECK(step("vlen 64", body) == 3 + 2);
  CHECK(step("vlen 64", body, {"flags.count=1"}) == 4 * 3 + 2);
  const Statistics few = simulate("vlen 64\nvcmp.gt.u8 f1, v0, 0", {{"flags.count=2"}}).statistics;
  CHECK(few.counters.at("flags.extra_passes") == 3);
  CHECK(few[cause_named("flags")] == 9);
}

TEST_CASE("reductions take beats and levels", "[formulas]") {
  CHECK(step("vlen 64", "vreduce.add.f32 r1, v0") == 3 + 2 + 4);
  CHECK(step("vlen 16", "vrows.max.f32 v0, v0, 4", {"reduction.level_latency=5"}) == 2 + 2 * 5);
  CHECK(step("vlen 64", "vreduce.add.f32 _, v0", {"reduction.interval=3"}) == 12);
  CHECK(step("hdim 1024", "hhamming r1, h0, h1") == 1 + 2 + 9);
  CHECK(step("hdim 1024", "cdot r1, c0, h1") == 63 + 2 + 2 + 4);
  CHECK(step("hdim 1024", "hsearch r1, _, h0, [tile], 10") == 19 + 2 + 9);
  CHECK(step("hdim 1024", "hsearch r1, _, h0, [data], 10") == 9 + 40 + 2 + 9);
}

TEST_CASE("a tile multiply takes steps by shape, rate and dataflow", "[formulas]") {
  CHECK(step(tiles("32, 17, 8"), "tmma.f32 z0, x0, y0") == 2 * 2 * 8);
  CHECK(step(tiles("16, 16, 64", "i8"), "tmma.i32 z0, x0, y0") == 16);
  CHECK(step(tiles("16, 16, 8", "f64"), "tmma.f64 z0, x0, y0") == 32);
  CHECK(step(tiles("16, 16, 1024", "b1"), "tmma.i32 z0, x0, y0") == 32);
  CHECK(step(tiles("32, 16, 8"), "tmma.f32 z0, x0, y0", {"tile.dataflow=output-stationary"}) ==
        2 * (8 + 30));
  CHECK(step(tiles("5, 16, 32"), "tmma.f32 z0, x0, y0", {"tile.dataflow=weight-stationary"}) ==
        2 * (5 + 46));
  CHECK(step(tiles("16, 16, 8"), "tmma.f32 z0, x0, y0", {"tile.placement=cluster"}, 4) == 4 * 8);
  CHECK(step(tiles("4, 32, 3"), "tmma.f32 z0, x0, y0", {"tile.placement=none"}) ==
        4 * 3 * 2 - 1 + 4);
  CHECK(step(tiles("2, 3, 1024", "b1"), "tmma.i32 z0, x0, y0", {"tile.placement=none"}) ==
        11 * 4 + 12);
}

TEST_CASE("an accumulator chains sooner than it can be read", "[formulas]") {
  const std::string outer = tiles("16, 16, 1");
  CHECK(step(outer, "tmma.f32 z0, x0, y0") == 4);
  CHECK(step(outer, "tmma.f32 z0, x0, y0\ntmma.f32 z1, x0, y0") == 4);
  CHECK(step(outer, "tmma.f32 z0, x0, y0\ntstore.row.f32 [tile], z0, 0") == 8);
  CHECK(step(outer, "tmma.f32 z0, x0, y0\ntget.f32 v0, z0\ntset.f32 z0, v0") == 8 + 2 + 2);
  CHECK(step(outer, "tstore.f32 [tile], z0, 64") == 16);
  CHECK(step("", "tenable") == 16);
  CHECK(step(tiles("16, 16, 2"), "tmma.f32 z0, x0, y0", {"tile.serial_floats=true"}) == 8);
}

TEST_CASE("with a queue, operands reload back to back", "[formulas]") {
  const std::string body = "tload.f32 x0, [tile], 64\ntmma.f32 z0, x0, y0";
  const std::string slow = "shared.load.latency=6";
  CHECK(step(tiles("16, 16, 16"), body, {slow}) == 16);
  CHECK(step(tiles("16, 16, 16"), body, {slow, "tile.queue=0"}) == 16);
  const std::string two = body + "\ntload.f32 x1, [tile], 64\ntmma.f32 z1, x1, y0";
  CHECK(step(tiles("16, 16, 16"), two, {"shared.load.latency=20"}) == 32);
  CHECK(step(tiles("16, 16, 16"), two, {"shared.load.latency=20", "tile.queue=0"}) == 2 * 27);
}

TEST_CASE("shared accesses take a pass for each word in the fullest bank", "[formulas]") {
  const Settings banks{"shared.banks=32"};
  for (const auto& [stride, passes] : {std::pair{0, 1}, {1, 1}, {2, 2}, {32, 32}, {33, 1}}) {
    const std::string load = ", [tile], " + std::to_string(4 * stride);
    CHECK(step("vlen 32", "vload.strided.u32 _" + load, banks) == passes);
    CHECK(step("vlen 32", "vload.strided.u32 v0" + load, banks) == passes - 1 + 8);
    CHECK(step("vlen 32", "vload.strided.u32 _" + load, banks, 4) == 4 * passes);
  }
  CHECK(step("vlen 32", "vload.strided.u32 v0, [tile], 16",
             {"shared.banks=32", "load_store.pass_interval=2"}) == 3 * 2 + 8);
  CHECK(step("", "load.u8 _, [tile]", {"shared.load.interval=5"}) == 5);
  CHECK(step("", "load.u8 _, [tile]", {"shared.load.overhead=5", "cluster.cores=1"}, 2) == 6);
  CHECK(step("", "load.u8 _, [tile]", {"load_store.shared_interval=5", "cluster.cores=1"}, 2) ==
        10);
  CHECK(step("vlen 256", "vload.u32 _, [tile]") == 8);
}

TEST_CASE("atomics on one word, one bank and all banks cost what their method says", "[formulas]") {
  const auto cost = [](int stride, const std::string& method) {
    return step("vlen 8\nviota.i32 v0, 0, " + std::to_string(stride),
                "vatom.add.u32 _, [tile], v0, 1", {"shared.atomic.method=" + method});
  };
  CHECK(cost(0, "serial") == 8);
  CHECK(cost(64, "serial") == 8);
  CHECK(cost(1, "serial") == 1);
  CHECK(cost(0, "merged") == 1);
  CHECK(cost(64, "merged") == 8);
  CHECK(cost(1, "loop") == 1 + 10);
  CHECK(cost(0, "loop") == 8 * (1 + 10));
  CHECK(cost(64, "loop") == 36 + 8 * 10);
}

TEST_CASE("global accesses go line by line, a limited number at once", "[formulas]") {
  CHECK(step("", "load.u8 r1, [data]") == 40);
  CHECK(step("vlen 8", "vload.strided.u8 v0, [data], 128") == 7 + 40);
  CHECK(step("vlen 8", "vload.strided.u8 _, [data], 128", {"global.lines_per_cycle=4"}) == 2);
  CHECK(step("", "load.u8 _, [data]", {"load_store.in_flight=4"}) == 10);
  CHECK(step("", "load.u8 r1, [tile + 4096]", {"shared.bytes=4096"}) == 40);
  CHECK(step("", "dma.copy [tile], [data], 256\ndma.wait") == 10 + 41 + 8);
  CHECK(step("", "dma.copy [tile], [data], 4096\ndma.wait 4") == 32);
}

TEST_CASE("groups queue for clusters, and threads for slots", "[formulas]") {
  const std::string work = "div r1, r1, 1";
  CHECK(cycles(work, {"cluster.groups=1"}, 1, 6) == 3 * 16);
  CHECK(cycles(work, {}, 1, 6) == 16);
  CHECK(cycles(".shared all, 200000\n" + work, {}, 1, 6) == 3 * 16);
  const Settings one_slot{"cluster.cores=1", "core.thread_slots=1", "barrier.latency=1",
                          "global.model=ideal", "global.ideal_latency=30"};
  // Each swap loads 8 lines and then stores 8, and its last line takes the memory's latency.
  CHECK(step("vlen 256\nvmov.u32 v0, 0", "barrier", one_slot, 2) == 2 * (20 + 15 + 30) + 1 + 2);
}

TEST_CASE("a spin lock works with one slot", "[formulas]") {
  const Outcome outcome =
      simulate(R"(
      id.thread r1
      bne r1, 0, release
wait: atom.or.u32 r2, [data], 0
      beq r2, 0, wait
release:
      atom.add.u32 _, [data], 1)",
               {{"cluster.cores=1", "core.thread_slots=1", "core.time_slice=500"}, 2});
  CHECK(outcome.read<std::uint32_t>(1)[0] == 2);
  CHECK(outcome.statistics.counters.at("core.swaps") == 1);
  CHECK(outcome.statistics.cycles > 500);
}

TEST_CASE("state that does not fit passes through the port", "[formulas]") {
  // Half of the 4,096 bytes are out, and `cadd` reads and writes them.
  CHECK(step("czero c0", "cadd c0, h0", {"core.register_bytes=2048", "load_store.load_bytes=16"}) ==
        2048 / 16.0 + 2048 / 128.0);
}

}  // namespace
}  // namespace hdcsim::test
