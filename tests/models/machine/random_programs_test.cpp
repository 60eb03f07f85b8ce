#include <algorithm>

#include <fmt/format.h>

#include "isa/execution/executor.hpp"
#include "models/memory/external_memory.hpp"
#include "sim/run/run.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/plain/machine.hpp"
#include "tests/support/plain/memory.hpp"
#include "tests/support/programs.hpp"
#include "workloads/job/seeded_random.hpp"

namespace hdcsim::test {
namespace {

using Lines = std::vector<std::string>;

/// In these, `%` is a random register number and `@` a random multiple of 4.
Lines plain_steps() {
  return {"add r%, r%, r%", "mul r%, r%, 3", "div r%, r%, 7", "vadd.u32 v%, v%, r%",
          "vmul.f32 v%, v%, v%", "vpopcount.u32 v%, v%", "vselect.u32 v%, v%, 1",
          "vcmp.gt.u32 f%, v%, v%", "vmerge.u32 v%, f%, v%, v%", "vreduce.add.u32 r%, v%",
          "hbind h%, h%, h%", "hrotate h%, h%, r%", "cadd c0, h%", "hhamming r%, h%, h%",
          "load.u32 r%, [tile + @]", "vload.u32 v%, [tile + @]", "vstore.u32 [tile + @], v%",
          "hload h%, [tile + @]", "vload.strided.u32 v%, [tile], @",
          "atom.add.u32 r%, [tile + @], 1", "vatom.add.u32 v%, [tile + @], v9, 1",
          "vgather.u32 v%, [data + @], v9", "vstore.u32 [data + @], v%",
          "atom.exch.u32 r%, [data + @], r%", "barrier", "tload.f32 x%, [tile + @], 64",
          "tload.f32 y%, [data + @], 64", "tmma.f32 z%, x%, y%", "tmma.f32 z%, x%, y%",
          "tstore.f32 [tile + @], z%, 32", "tzero z%",
          "dma.copy [tile + @], [data + @], 200, 3, 256, 512", "dma.wait %",
          "dma.copy [data + @], [tile + @], 900", "tstore.f32 [data + @0], z%, 64",
          "vload.u32 v%, [data + @0]", "vatom.add.u32 v%, [data + @], v9, 1",
          // A branch on an atomic's result, so that any change of order changes the path.
          R"(.scope
              atom.add.u32 r8, [tile], 1
              and r8, r8, 1
              beq r8, 0, over
              vneg.i32 v%, v%
              over:
              .end)"};
}

Lines further_steps() {
  return {"vatom.add.f32 v%, [tile + @], v9, 1",
          "vatom.count [tile], v9",
          "vatom.cas.u32 v%, [data], v9, v%, 3",
          "hsearch r%, _, h%, [data], 3",
          "cdot r%, c0, h%",
          "hpermute h%, h%, 1",
          "time r%"};
}

std::string random_program(SeededRandom& random, const Lines& steps) {
  std::string text = fmt::format(
      ".shared tile, 16384\nid.global r0\nvlen {}\nhdim {}\nviota.i32 v9, 0, {}\nvand.i32 v9, v9, "
      "63\n",
      1 + random.below(48), 1 + random.below(1500), random.below(34));
  text += "tenable\ntshape 8, 8, 8\n";
  for (int i = 0; i < 4; ++i)
    text += fmt::format("tload.f32 x{0}, [data]\ntload.f32 y{0}, [data]\n", i);
  text += "loop 3\n";
  for (int i = 0; i < 25; ++i) {
    for (const char c : steps[random.below(steps.size())] + "\n") {
      text += c == '%'   ? std::to_string(random.below(4))
              : c == '@' ? std::to_string(4 * random.below(65))
                         : std::string(1, c);
    }
  }
  return text + "endloop\nid.global r9\nmul r9, r9, 8\nstore.i64 [data + 65536 + r9], r1\n";
}

struct Range {
  std::string key;
  std::uint64_t least;
  std::uint64_t most;
};

void vary(Lines& settings, SeededRandom& random, const std::vector<Range>& ranges) {
  for (const auto& [key, least, most] : ranges)
    settings.push_back(fmt::format("{}={}", key, least + random.below(most - least + 1)));
}

void pick(Lines& settings, SeededRandom& random, const std::string& key, const Lines& choices) {
  settings.push_back(key + "=" + choices[random.below(choices.size())]);
}

Lines plain_settings(SeededRandom& random) {
  Lines settings{"clusters=1", "core.thread_slots=8"};
  vary(settings, random,
       {{"cluster.cores", 1, 4},
        {"core.issue_width", 1, 3},
        {"core.branch_penalty", 0, 3},
        {"scalar.latency", 1, 3},
        {"simd.width_bits", 100, 1100},
        {"simd.integer.interval", 1, 2},
        {"simd.float.latency", 1, 6},
        {"flags.count", 1, 8},
        {"reduction.interval", 1, 3},
        {"reduction.level_latency", 0, 2},
        {"shared.banks", 1, 33},
        {"shared.load.interval", 1, 4},
        {"shared.atomic.overhead", 0, 2},
        {"load_store.shared_interval", 1, 3},
        {"shared.atomic.latency", 1, 20},
        {"load_store.in_flight", 1, 6},
        {"load_store.pass_interval", 1, 2},
        {"load_store.load_bytes", 16, 128},
        {"global.ideal_latency", 1, 30},
        {"load_store.global_interval", 1, 3},
        {"global.lines_per_cycle", 1, 3},
        {"tile.rows", 3, 9},
        {"tile.columns", 3, 9},
        {"tile.rate.f32", 1, 3},
        {"tile.queue", 0, 3},
        {"tile.chain_latency", 1, 12},
        {"tile.result_latency", 1, 12},
        {"tile.load_bytes", 16, 200},
        {"dma.in_flight", 1, 4},
        {"dma.latency", 1, 9},
        {"dma.burst_bytes", 50, 500},
        {"dma.bytes_per_cycle", 10, 200},
        {"l1.latency", 1, 9},
        {"l1.outstanding", 1, 6},
        {"llc.latency", 1, 9},
        {"llc.bytes_per_cycle", 20, 300},
        {"llc.slices", 1, 3},
        {"llc.store_passes", 1, 2},
        {"llc.atomic.latency", 0, 30},
        {"llc.atomic.same_interval", 0, 3},
        {"interconnect.up.latency", 0, 3},
        {"interconnect.down.latency", 0, 3},
        {"interconnect.mask_bytes", 0, 40},
        {"barrier.interval", 0, 2},
        {"barrier.latency", 1, 9}});
  pick(settings, random, "simd.split_pipes", {"true", "false"});
  pick(settings, random, "tile.placement", {"core", "cluster"});
  pick(settings, random, "tile.dataflow", {"broadcast", "output-stationary", "weight-stationary"});
  pick(settings, random, "tile.serial_floats", {"true", "false"});
  pick(settings, random, "global.line_bytes", {"32", "64", "128"});
  pick(settings, random, "l1.bytes", {"0", "512", "2048"});
  pick(settings, random, "l1.ways", {"1", "2", "4"});
  pick(settings, random, "llc.bytes", {"1024", "8192"});
  pick(settings, random, "llc.ways", {"1", "2", "8"});
  pick(settings, random, "llc.atomic.interval", {"0.25", "1", "1.5"});
  for (const std::string link : {"interconnect.up", "interconnect.down"}) {
    if (random.below(3) == 0) continue;
    pick(settings, random, link + ".bytes", {"16", "32", "256"});
    vary(settings, random, {{link + ".interval", 0, 2}});
  }
  return settings;
}

Lines any_settings(SeededRandom& random) {
  Lines settings = plain_settings(random);
  vary(settings, random,
       {{"clusters", 1, 3},
        {"cluster.groups", 1, 3},
        {"core.thread_slots", 1, 5},
        {"core.time_slice", 20, 400},
        {"core.register_bytes", 2000, 40000},
        {"simd.permute.crossbar_passes", 0, 1},
        {"reduction.crossbar_passes", 0, 1},
        {"simd.pipes", 1, 3},
        {"jitter.cycles", 0, 3},
        {"core.compare_latency", 0, 3},
        {"l1.banks", 0, 5},
        {"l1.prefetch_lines", 0, 2},
        {"interconnect.queue", 1, 9},
        {"llc.partitions", 1, 3},
        {"dram.ranks", 1, 2},
        {"dram.queue", 1, 9},
        {"dram.bank_queue", 1, 4}});
  pick(settings, random, "l1.unified", {"true", "false"});
  pick(settings, random, "dram.device", {"hbm2", "ddr4", "lpddr4", "ddr5", "hbm3"});
  pick(settings, random, "shared.bytes", {"200", "16384", "65536"});
  pick(settings, random, "core.policy", {"fair", "greedy"});
  pick(settings, random, "tile.placement", {"core", "cluster", "none"});
  pick(settings, random, "shared.float_add.method", {"serial", "merged", "loop"});
  return settings;
}

struct SteadyMemory : ExternalMemory {
  std::optional<Cycle> transfer(const LineRequest& /*request*/, Cycle start) override {
    return start + kPlainMemoryLatency;
  }
  void written_in_cache(const LineRequest& /*request*/) override {}
};

struct IssueLog : MachineObserver {
  void issued(const IssueEvent& event) override {
    issues.push_back({event.cycle, event.thread, event.record.instruction->index});
  }
  std::vector<Issue> issues;
};

TEST_CASE("the machine issues every instruction when a plain cycle-by-cycle model does",
          "[random]") {
  for (int seed = 0; seed < 200; ++seed) {
    SeededRandom random(seed, "plain");
    const std::string text = random_program(random, plain_steps());
    IssueLog log;
    SteadyMemory memory;
    Setup setup{plain_settings(random),
                static_cast<std::uint32_t>(1 + random.below(6)),
                1,
                {.observers = {&log}, .external_memory = seed % 4 == 0 ? nullptr : &memory},
                seed % 4 == 0};
    setup.settings.insert(setup.settings.end(), {"global.sectors=1", "interconnect.queue=65536",
                                                 "llc.outstanding=65536"});
    INFO("seed " << seed << "\n" << text);
    const Outcome fast = simulate(text, setup);

    const Program program = program_of(text);
    std::vector<std::byte> data(kDataBytes);
    const std::vector<Buffer> buffers{{"data", data}};
    Executor executor(program, {"test", "main", 1, 1, setup.threads}, buffers);
    PlainRun plain = run_plainly(architecture_of(setup), executor);
    std::ranges::sort(plain.issues);
    std::ranges::sort(log.issues);
    REQUIRE(fast.statistics.cycles == plain.cycles);
    REQUIRE((log.issues == plain.issues));
    REQUIRE((fast.data == data));
  }
}

TEST_CASE("running ahead and the order of construction change nothing, and causes add up",
          "[random]") {
  for (int seed = 0; seed < 1000; ++seed) {
    SeededRandom random(seed, "any");
    Lines steps = plain_steps();
    std::ranges::copy(further_steps(), std::back_inserter(steps));
    const std::string text = random_program(random, steps);
    Setup setup{any_settings(random), static_cast<std::uint32_t>(1 + random.below(6)),
                static_cast<std::uint32_t>(1 + random.below(6))};
    setup.ideal_memory = false;
    INFO("seed " << seed << "\n" << text);
    const Outcome usual = simulate(text, setup);
    std::uint64_t accounted = 0;
    for (const std::uint64_t cycles : usual.statistics.breakdown) {
      REQUIRE(cycles < std::uint64_t{1} << 40);
      accounted += cycles;
    }
    REQUIRE(accounted == usual.statistics.cycles * architecture_of(setup).cores());

    setup.options = {.run_ahead = seed % 2 == 0, .build_in_reverse = seed % 2 == 0};
    const Outcome other = simulate(text, setup);
    REQUIRE(other.statistics.cycles == usual.statistics.cycles);
    REQUIRE((other.statistics == usual.statistics));
    REQUIRE((other.data == usual.data));
  }
}

}  // namespace
}  // namespace hdcsim::test
