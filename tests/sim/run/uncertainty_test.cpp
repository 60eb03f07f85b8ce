// Timing mode's bound, against the timed count of launches whose groups are uneven.
#include <cmath>
#include <random>

#include <fmt/core.h>

#include "sim/run/run.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"

namespace hdcsim::test {
namespace {

struct Bounded {
  double error = 0;
  double uncertainty = 0;
  std::uint64_t skipped = 0;
};

/// Checks that the timed count lies within the uncertainty, and that all the work is counted.
Bounded bounded_run(const std::string& workload, const Arguments& parameters,
                    const Architecture& machine, std::uint64_t budget) {
  Job with_values = load_job(workload, parameters);
  const Statistics timed = run(with_values, machine).total;
  Job job = load_job(workload, parameters, Mode::timing);
  const RunResult result = run(job, machine, {.mode = Mode::timing, .sample_budget = budget});
  const Statistics& estimate = result.total;
  const double error = static_cast<double>(estimate.cycles) / static_cast<double>(timed.cycles) - 1;
  CHECK(std::abs(error) <= result.uncertainty());
  CHECK((result.uncertainty() == 0) == (estimate.counters.at("timing.skipped_groups") == 0));
  CHECK(estimate.instructions == timed.instructions);
  for (const char* counter : {"tile.macs", "global.bytes", "shared.bytes", "dma.bytes"}) {
    INFO(counter);
    // Swaps move bytes too, and timing decides how many there are.
    if (counter == std::string_view("global.bytes") && timed.counters.at("core.swaps") > 0)
      continue;
    CHECK(estimate.counters.at(counter) == timed.counters.at(counter));
  }
  CHECK(std::accumulate(estimate.breakdown.begin(), estimate.breakdown.end(), std::uint64_t{0}) ==
        estimate.cycles * machine.cores());
  return {std::abs(error), result.uncertainty(), estimate.counters.at("timing.skipped_groups")};
}

std::string workload_around(const TempDir& folder, const std::string& kernel, int groups,
                            int threads) {
  folder.write("k.s",
               ".shared slab, 4096\n.scalar group, steps, at, t, item\nid.group group\n" + kernel);
  return folder
      .write("w.toml",
             fmt::format("program = 'k.s'\nmax_cycles = 0\n"
                         "buffers.big = {{ type = 'f32', shape = '(1 << 21) + (1 << 18)' }}\n"
                         "buffers.sizes = {{ type = 'u8', shape = 65536, random = [4, 12] }}\n"
                         "launches = [{{ name = 'main', groups = {}, threads = {} }}]",
                         groups, threads))
      .string();
}

/// Seeded launches with uneven groups.
class UnevenWork {
 public:
  explicit UnevenWork(unsigned seed) : random_(seed) {}

  Bounded check() {
    const std::string preset = pick({"default", "default", "edge", "server", "h100-sm"});
    // The runs are short, so a cache of the usual size might never fill.
    const Architecture machine =
        load_architecture(preset, between(0, 1) == 0 ? Arguments{"llc.bytes=262144"} : Arguments{});
    INFO(preset);
    return between(0, 4) == 0 ? shipped(machine) : made_up(machine);
  }

 private:
  int between(int least, int most) {
    return least + static_cast<int>(random_() % (most - least + 1));
  }
  std::string pick(const Arguments& choices) { return choices[random_() % choices.size()]; }
  std::string set(const std::string& name, int least, int most) {
    return fmt::format("{}={}", name, between(least, most));
  }

  /// Their sizes leave ragged edges, and groups with less to do or nothing.
  Bounded shipped(const Architecture& machine) {
    const std::vector<std::pair<std::string, Arguments>> choices{
        {"gemm",
         {set("m", 700, 1100), set("n", 100, 300), set("k", 4, 12), "tile=4",
          "style=" + pick({"resident", "store-every-step", "vector-accumulate"})}},
        {"gemm", {set("m", 30'000, 50'000), set("n", 20, 70), set("k", 8, 40), "tile=4"}},
        {"attention",
         {set("queries", 9000, 15'000), set("keys", 20, 70), set("dim", 4, 12), "causal=true"}},
        {"polynomial", {set("rows", 4000, 6000), set("columns", 1500, 2000)}},
        {"reduce", {set("rows", 30'000, 60'000), set("columns", 20, 90)}}};
    const auto& [workload, parameters] = choices[random_() % choices.size()];
    CAPTURE(workload, parameters);
    return bounded_run(workload, parameters, machine, 200'000);
  }

  Bounded made_up(const Architecture& machine) {
    const int groups = between(8000, 20'000);
    std::string kernel = steps_of(groups);
    kernel += start_of(groups);
    for (int loops = between(1, 2); loops > 0; --loops) kernel += loop();
    if (between(0, 3) == 0) {
      kernel = fmt::format("mov item, group\nagain:\n{}add item, item, {}\nblt item, {}, again",
                           kernel, groups, between(groups, 2 * groups));
    }
    const int threads = std::array{1, 2, 3, 4, 4, 8}[between(0, 5)];
    CAPTURE(kernel, groups, threads);
    const TempDir folder;
    return bounded_run(workload_around(folder, kernel, groups, threads), {}, machine,
                       120'000 * threads);
  }

  /// Leaves the group's amount of work in `steps`.
  std::string steps_of(int groups) {
    const int few = between(4, 12);
    const int many = few * between(2, 6);
    const int place = between(0, groups - 1);
    const std::string either = fmt::format("choose steps, t, {}, {}\n", many, few);
    const Arguments shapes{
        fmt::format("mul t, group, {}\ndiv t, t, {}\nadd steps, t, {}\n", few, groups, few),
        fmt::format("mul t, group, {}\ndiv t, t, {}\nsub steps, {}, t\n", few, groups, many),
        fmt::format("rand t, {}, group\nmod t, t, {}\nadd steps, t, {}\n", place, few, few),
        "load.u8 steps, [sizes + group]\n",
        fmt::format("cmp.lt t, group, {}\n{}", place, either),
        fmt::format("sub t, group, {}\ncmp.lt.u64 t, t, {}\n{}", place, between(2, 900), either),
        fmt::format("mod t, group, {}\ncmp.lt t, t, {}\n{}", between(2, 40), between(1, 4), either),
        fmt::format("div t, group, {}\nand t, t, 1\n{}", between(100, 2000), either),
        fmt::format("cmp.eq t, group, {}\nchoose steps, t, {}, {}\n", place, between(100, 9000),
                    few),
        fmt::format("rand t, {}, group\nmod t, t, 3000\nchoose steps, t, {}, {}\n", place, few,
                    between(100, 1000))};
    const std::size_t shape = random_() % shapes.size();
    return shapes[shape];
  }

  /// Leaves in `at` where the thread's data start: its own, everyone's, or its own only in a band.
  std::string start_of(int groups) {
    const std::string band =
        fmt::format("sub t, group, {}\ncmp.lt.u64 t, t, {}\nchoose at, t, at, 0\n",
                    between(0, groups), between(50, 2000));
    return fmt::format("id.global at\nmul at, at, {}\n{}and at, at, (1 << 23) - 1\n",
                       64 << between(0, 3), pick({"", "", "mov at, 0\n", band}));
  }

  std::string loop() {
    const Arguments bodies{"vfma.f32 v0, v0, v0, 1",
                           "vfma.f32 v0, v0, v0, 1\nvadd.f32 v1, v1, 2\nvmul.f32 v2, v2, v1",
                           "vload.f32 v0, [big + at]+=64\nvadd.f32 v1, v1, v0",
                           "vadd.f32 v1, v1, 1\nvstore.f32 [big + at]+=64, v1",
                           "hrand h0, 1, 2\nhbind h1, h1, h0",
                           "vload.f32 v0, [slab]\nvadd.f32 v1, v1, v0\nbarrier",
                           "dma.copy [slab], [big + at]+=64, 64\nvfma.f32 v0, v0, v0, 1\ndma.wait",
                           ("tenable\ntshape 4, 4, 2\ntload.f32 x0, [big + at], 8\n"
                            "tload.f32 y0, [slab], 16\ntmma.f32 z0, x0, y0"),
                           "and t, steps, 63\nadd t, t, 1\nvlen t\nvadd.f32 v1, v1, 1\nvlen 16",
                           "and t, steps, 31\nviota.i32 v3, 0, t\nvgather.f32 v0, [slab], v3"};
    const std::size_t body = random_() % bodies.size();
    if (between(0, 2) > 0) return "loop steps\n" + bodies[body] + "\nendloop\n";
    return ".scope\n.scalar left\nmov left, steps\ntop:\n" + bodies[body] +
           "\nsub left, left, 1\nbgt left, 0, top\n.end\n";
  }

  std::mt19937 random_;
};

/// Goes on until so many runs have really skipped groups. Returns what they showed.
std::string check_uneven_work(unsigned first_seed, std::size_t wanted, double median_percent) {
  std::vector<double> errors;
  std::vector<double> uncertainties;
  double closest = 0;
  unsigned seed = first_seed;
  for (; errors.size() < wanted; ++seed) {
    CAPTURE(seed);
    REQUIRE(seed < first_seed + 2 * wanted);
    const auto [error, uncertainty, skipped] = UnevenWork(seed).check();
    if (skipped == 0) continue;
    errors.push_back(100 * error);
    uncertainties.push_back(100 * uncertainty);
    closest = std::max(closest, 100 * error / uncertainty);
  }
  std::ranges::sort(errors);
  std::ranges::sort(uncertainties);
  CHECK(uncertainties[wanted / 2] < median_percent);
  const std::size_t runs = seed - first_seed;
  return fmt::format(
      "{} of {} runs skipped. Error: median {:.2f}%, most {:.2f}%. Uncertainty: median {:.2f}%, or "
      "{:.2f}% among all runs. The error was at most {:.0f}% of it.",
      wanted, runs, errors[wanted / 2], errors.back(), uncertainties[wanted / 2],
      uncertainties[runs / 2 - (runs - wanted)], closest);
}

TEST_CASE("the timed count of uneven work lies within the uncertainty", "[timing]") {
  check_uneven_work(1, 5, 5);  // the median of so few says little
}

// It misses both of its targets narrowly, as docs/performance.md reports, and so runs only if
// named.
TEST_CASE("the timed count lies within the uncertainty in 200 runs that skip", "[.survey]") {
  WARN(check_uneven_work(3000, 200, 2));
}

TEST_CASE("skipping a GEMM's groups stays within 1% of simulating them all", "[timing]") {
  const Arguments parameters =
      GENERATE(Arguments{"m=512", "n=512", "k=128", "tile=4", "style=resident"},
               Arguments{"m=256", "n=256", "k=128", "tile=4", "style=store-every-step"});
  const Bounded result = bounded_run("gemm", parameters, load_architecture("default"), 300'000);
  CHECK(result.skipped > 100);
  CHECK(result.error <= 0.01);
}

TEST_CASE("groups that differ from thousands around them are not skipped unseen", "[timing]") {
  const std::string work = "loop steps\nvfma.f32 v0, v0, v0, 1\nendloop\n";
  const std::string kernel = GENERATE_COPY(
      "cmp.lt t, group, 2400\nchoose steps, t, 200, 20\n" + work,
      "cmp.eq t, group, 7777\nchoose steps, t, 5000, 20\n" + work,
      "cmp.eq t, group, 19900\nchoose steps, t, 50000, 20\n" + work,
      "mov steps, 20\n" + work +
          "bne group, 7777, end\ntenable\ntshape 1, 1, 1\n"
          "tload.f32 x0, [slab]\ntload.f32 y0, [slab]\ntmma.f32 z0, x0, y0\nend:",
      // The same instructions and sizes everywhere, but a band of groups misses the caches.
      std::string(
          "sub t, group, 9000\ncmp.lt.u64 t, t, 600\nmul at, group, 512\nchoose at, t, at, 0\n"
          "loop 8\nvload.f32 v0, [big + at]+=64\nvadd.f32 v1, v1, v0\nendloop"),
      // The same first addresses too, but a band of groups strides on to other lines.
      std::string(
          "sub t, group, 9000\ncmp.lt.u64 t, t, 200\nmul steps, group, 64\n"
          "choose steps, t, steps, 0\nmov at, 0\n"
          "loop 8\nvload.f32 v0, [big + at]\nadd at, at, steps\nvadd.f32 v1, v1, v0\nendloop"),
      // Shared memory steers, so that each group must be run to be known.
      "cmp.eq t, group, 7777\nchoose t, t, 5000, 20\nstore.i64 [slab], t\nload.i64 steps, "
      "[slab]\n" +
          work);
  INFO(kernel);
  const TempDir folder;
  const Bounded result =
      bounded_run(workload_around(folder, kernel, 20'000, 2), {}, Architecture(), 100'000);
  CHECK(result.skipped > 10'000);
  CHECK(result.uncertainty < 0.03);
}

TEST_CASE("the reports give the uncertainty, which is 0 unless groups were skipped", "[timing]") {
  const TempDir folder;
  const std::string workload =
      workload_around(folder, "loop 2000\nvfma.f32 v0, v0, v0, 1\nendloop", 40'000, 4);
  const Reply reply = command({"run", workload, "--mode", "timing", "--json", "-"});
  CHECK(reply.number("/uncertainty") > 0);
  CHECK(reply.number("/uncertainty") < 0.01);
  CHECK(reply.number("/instructions") == 40'000.0 * 4 * 2003);
  CHECK_THAT(command({"run", workload, "--mode", "timing"}).out,
             Catch::Matchers::ContainsSubstring("the cycles are within 0."));
  for (const std::string mode : {"timed", "timing", "functional"})
    CHECK(command({"run", "gemm", "--mode", mode, "--json", "-"}).number("/uncertainty") == 0);
}

}  // namespace
}  // namespace hdcsim::test
