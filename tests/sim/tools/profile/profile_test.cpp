#include <algorithm>

#include "sim/run/run.hpp"
#include "sim/tools/profile/analysis.hpp"
#include "sim/tools/profile/time_bins.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"

namespace hdcsim::test {
namespace {

using Catch::Matchers::ContainsSubstring;

Study profiled(const Subject& subject, const Architecture& machine, bool limits = false) {
  return study(subject, {}, {true, limits},
               [&](const RunOptions& options) { return subject.simulate(machine, options); });
}

Subject program(const TempDir& folder, const std::string& assembly) {
  folder.write("mine.s", assembly);
  return {folder.write("mine.toml", "program = 'mine.s'\n").string()};
}

TEST_CASE("the profile adds up to the machine's own counts, and changes none", "[profile]") {
  const Subject subject{GENERATE("histogram", "atomics", "dollar-of-mexico", "mx-absmax", "gemm")};
  const Architecture machine = GENERATE(
      load_architecture("h100-sm"), load_architecture("edge", {"shared.bytes=1000"}),
      load_architecture("default", {"simd.pipes=2", "tile.placement=cluster", "shared.banks=7"}));
  INFO(subject.operand << " on " << machine.name);
  const Study done = profiled(subject, machine);
  const Statistics& total = done.result.total;
  const Profile& profile = done.analysis.profile.value();
  CHECK((total == subject.simulate(machine).total));

  Statistics by_line;
  std::uint64_t conflicts = 0;
  for (const ProfiledLine& line : profile.lines) {
    if (line.depth > 0) continue;
    by_line += {.instructions = line.instructions, .breakdown = line.breakdown};
    conflicts += line.conflict_passes;
  }
  Statistics by_time;
  std::uint64_t dram_bytes = 0;
  double port_cycles = 0;
  for (const Interval& interval : profile.intervals) {
    by_time += {.cycles = interval.cycles, .breakdown = interval.breakdown};
    dram_bytes += interval.dram_bytes;
    port_cycles += interval.utilisation.at("load_store") *
                   static_cast<double>(interval.cycles * machine.cores());
  }
  CHECK(by_line.instructions == total.instructions);
  CHECK(by_time.cycles == total.cycles);
  for (std::size_t cause = 0; cause < static_cast<std::size_t>(cause_named("drain")); ++cause) {
    CHECK(by_line.breakdown[cause] == total.breakdown[cause]);
    CHECK(by_time.breakdown[cause] == total.breakdown[cause]);
  }
  CHECK(by_time[cause_named("idle")] == total[cause_named("idle")] + total[cause_named("drain")]);
  CHECK(dram_bytes ==
        total.counters.at("dram.read_bytes") + total.counters.at("dram.written_bytes"));
  CHECK(port_cycles == Catch::Approx(total.counters.at("load_store.busy_cycles")));
  if (total.counters.at("dma.bytes") == 0)
    CHECK(conflicts == total.counters.at("shared.conflict_passes"));
}

TEST_CASE("a stall is counted on the line that waited and on the use of its macro", "[profile]") {
  const TempDir folder;
  const Subject subject = program(
      folder, ".macro halve\ndiv r1, r1, 2\nadd r1, r1, 1\n.end\nhalve\nloop 3\nhalve\nendloop\n");
  const std::vector<ProfiledLine> lines =
      profiled(subject, load_architecture("default", {"core.issue_width=1"}))
          .analysis.profile.value()
          .lines;
  std::string outline;
  for (const ProfiledLine& line : lines) {
    if (line.line > 7) continue;
    outline += std::string(line.depth, '>') + std::to_string(line.line) + " x" +
               std::to_string(line.instructions) + " " +
               std::to_string(line.breakdown[static_cast<std::size_t>(cause_named("scalar"))]) +
               ", ";
  }
  CHECK(outline == "5 x2 15, >2 x1 0, >3 x1 15, 6 x1 0, 7 x6 45, >2 x3 0, >3 x3 45, ");
  CHECK(lines[0].file == "mine.s");
}

TEST_CASE("conflicts are counted in the bank that has them", "[profile]") {
  const TempDir folder;
  // Three words in bank 1, one of them twice; then three lanes on one word of bank 2.
  const Subject trace{
      .operand =
          folder.write("a.access", "0 load shared 4 20 36 4 0\n0 add.u32 shared 8 8 8\n").string(),
      .trace = true};
  const Profile profile =
      profiled(trace, load_architecture("default", {"shared.banks=4"})).analysis.profile.value();
  CHECK(profile.banks.words == std::vector<std::uint64_t>{1, 3, 3, 0});
  CHECK(profile.banks.conflicts == std::vector<std::uint64_t>{0, 1, 2, 0});
}

TEST_CASE("time bins stay few and lose nothing", "[profile]") {
  TimeBins bins(2);
  bins.add_span(0, 5, 100);
  bins.add_span(1, 0, Cycle{1} << 40);
  CHECK(bins.width() * TimeBins::kBins == Cycle{1} << 40);
  CHECK(bins.at(0, 0) == 100);
  CHECK(bins.at(1, Cycle{1} << 39) == bins.width());
}

TEST_CASE("the limit is the resource that was starved, and its settings give its cycles",
          "[profile]") {
  const auto [workload, setting, resource] = GENERATE(table<std::string, std::string, std::string>(
      {{"histogram", "shared.count.passes=64", "shared_memory"},
       {"polynomial", "dram.latency=50000", "global_memory"},
       {"dollar-of-mexico", "simd.width_bits=8", "simd"},
       {"gemm", "tile.rate.f32=0.01", "tile"}}));
  const Subject subject{workload,
                        workload == "gemm" ? Arguments{"m=32", "n=32", "k=32"} : Arguments{}};
  const Study done = profiled(subject, load_architecture("default", {setting}), true);
  Limit first = done.analysis.limits.value().at(0);
  CHECK(first.resource == resource);
  CHECK(first.speedup > 2);
  first.settings.insert(first.settings.begin(), setting);
  CHECK(subject.simulate(load_architecture("default", first.settings)).total.cycles ==
        first.cycles);
}

TEST_CASE("timing mode gives a profile only of a run that it did not shorten", "[profile]") {
  const Subject subject{"gemm", {"m=512", "n=256", "k=48", "tile=4", "style=resident"}};
  const auto studied = [&](bool limits) {
    return study(subject, {.mode = Mode::timing, .sample_budget = 100'000}, {true, limits},
                 [&](const RunOptions& options) {
                   return subject.simulate(load_architecture("default"), options);
                 });
  };
  CHECK(!studied(false).analysis.profile);
  const Study whole = studied(true);
  CHECK(whole.result.total.counters.at("timing.skipped_groups") == 0);
  CHECK(whole.analysis.profile.value().operations >= 2 * 512 * 256 * 48);
}

TEST_CASE("run reports estimates always, and the profile when asked", "[profile]") {
  const TempDir folder;
  const Reply plain = run_checked("atomics");
  CHECK(plain.json("/estimate/technology") == "\"45nm\"");
  CHECK(plain.out.find("\"profile\"") == std::string::npos);
  CHECK(run_checked("atomics", {}, {"--html", (folder.path() / "a.html").string()}).stable_json() ==
        plain.stable_json());
  CHECK(run_checked("atomics", {}, {"--technology", "7nm"}).number("/estimate/joules") <
        plain.number("/estimate/joules"));
  CHECK(run_checked("atomics", {}, {"--mode", "functional"}).json("/estimate") == "null");
  CHECK_THAT(command({"run", "atomics", "--profile"}).out, ContainsSubstring("Estimates at 45nm") &&
                                                               ContainsSubstring("atomics.s:") &&
                                                               ContainsSubstring("Made ideal"));
  require_failure({"run", "atomics", "--profile", "--mode", "functional"}, 2, {"needs a machine"});
  require_failure({"run", "atomics", "--technology", "7mn"}, 2, {"'7nm'"});
  require_failure({"run", "atomics", "--html", "-", "--json", "-"}, 2, {"cannot both"});
  require_failure({"run", "atomics", "--html", (folder.path() / "no/a.html").string()}, 2,
                  {"a.html"});
}

}  // namespace
}  // namespace hdcsim::test
