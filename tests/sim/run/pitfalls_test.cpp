// Faults that other simulators have had, where no test of a single part rules them out.
#include <set>

#include <fmt/core.h>

#include "models/kernel/declarations.hpp"
#include "sim/run/installation.hpp"
#include "sim/run/run.hpp"
#include "tests/support/process.hpp"
#include "tests/support/programs.hpp"
#include "tests/traces/recorded/recording.hpp"

namespace hdcsim::test {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;

TEST_CASE("atomics on one word, one bank and all banks leave exact sums", "[pitfalls]") {
  for (const std::string method : {"serial", "merged", "loop"}) {
    for (const int stride : {0, 64, 1}) {
      INFO(method << ", stride " << stride);
      const Outcome outcome =
          simulate(fmt::format(".shared words, 2048\nvlen 8\nviota.i32 v0, 0, {}\nloop 5\n"
                               "vatom.add.u32 _, [words], v0, 3\nendloop\nbarrier\n"
                               "vgather.u32 v1, [words], v0\nvstore.u32 [data], v1",
                               stride),
                   {{"shared.atomic.method=" + method}, 4});
      CHECK(outcome.read<int>(8) == std::vector(8, 4 * 5 * 3 * (stride == 0 ? 8 : 1)));
    }
  }
}

TEST_CASE("every counter has a unit and a definition, and some run sets it", "[pitfalls]") {
  std::set<std::string> unset;
  for (const Declarations& block : all_declarations()) {
    for (const CounterDeclaration& counter : block.counters) {
      INFO(counter.key);
      CHECK_FALSE(counter.unit.empty());
      CHECK(counter.description.ends_with('.'));
      if (!counter.key.ends_with("module_femtojoules")) unset.insert(counter.key);
    }
  }
  const auto note = [&](const std::string& workload, const Arguments& parameters,
                        const Arguments& settings = {}, Mode mode = Mode::timed) {
    const Architecture machine = load_architecture("default", settings);
    const bool has_units = machine.integer("encoder.width_bits") > 0;
    Job job = load_job(workload, parameters, mode, {fit_to(has_units ? machine : Architecture())});
    const RunResult result = run(job, machine, {.mode = mode, .sample_budget = 300'000});
    std::erase_if(unset, [&](const std::string& key) { return result.total.counters.at(key) > 0; });
  };
  for (const std::string type : {"f64", "f32", "f16", "bf16", "e4m3", "i32", "i16", "i8", "b1"})
    note("gemm", {"type=" + type, "m=32", "n=32", "k=32"});
  note("mx-gemm", {"format=mxfp4_e2m1", "m=32", "n=32", "k=32"});
  note("gemm", {"m=512", "n=512", "k=128", "tile=4", "style=resident"}, {}, Mode::timing);
  note("dropout", {}, {"simd.split_pipes=false"});
  note("mlp", {}, {"simd.split_pipes=true"});
  note("gemm", {"type=i8", "m=32", "n=32", "k=32"}, {"tile.placement=none"});
  note("chain", {"op=popcount.u32"}, {"core.has_multiplier=false", "core.has_special=true"});
  note("dollar-of-mexico", {}, {"core.has_generator=false"});
  for (const char* encoder : {"encoder=id-level", "encoder=projection"}) {
    note("classify", {"dim=256", encoder},
         {"encoder.width_bits=64", "encoder.generator=lfsr", "am.kind=cam", "crossbar.kind=sram"});
  }
  for (const char* room : {"encoder.item_bytes=65536", "encoder.item_bytes=0"})
    note("language", {"dim=256"}, {"encoder.width_bits=64", room});
  note("reduce", {},
       {"l1.prefetch_lines=1", "interconnect.up.interval=1", "interconnect.down.bytes=64"});
  note("vsa-models", {"model=hrr"});
  for (const char* workload : {"attention", "histogram", "atomics", "classify", "dropout"}) {
    note(workload, {},
         {"simd.split_pipes=true", "core.thread_slots=1", "cluster.cores=1",
          "core.register_bytes=2000", "flags.count=1", "shared.bytes=1024", "llc.bytes=4096",
          "llc.outstanding=2", "l1.outstanding=1", "dram.banks=2"});
  }
  CHECK(unset == std::set<std::string>{});
}

TEST_CASE("a vector bundled with its opposite takes the tie-breaker's bits", "[pitfalls]") {
  const std::string tied = "hdim 9973\nhrand h1, 1, 1\nhrand h2, 1, 2\nhnot h3, h1\n";
  CHECK(result_of(tied + "cadd c0, h1\ncadd c0, h3\ncthreshold h0, c0, h2\nhhamming r1, h0, h2") ==
        0);
  CHECK(result_of(tied + "hmajority h0, h1, h3, h2\nhhamming r1, h0, h2") == 0);
  CHECK(result_of(tied + "hcount r1, h2") > 4000);
}

TEST_CASE("every report says that counters saturated", "[pitfalls]") {
  const TempDir folder;
  const std::string workload = write_workload(
      folder, "hdim 1\nhnot h0, h0\nczero.i16 c0\nloop 40000\ncadd c0, h0\nendloop", 1, 1);
  CHECK(json_of({"run", workload}).number("/saturations") == 40000 - 32767);
  CHECK_THAT(command({"run", workload}).out, ContainsSubstring("saturated 7,233 times"));
  CHECK_THAT(command({"run", workload, "--html", "-"}).out,
             ContainsSubstring("saturated 7,233 times"));
}

TEST_CASE("a wrong encoder that still scores well fails the check", "[pitfalls]") {
  const TempDir folder;
  fs::copy(workloads_folder() / "language", folder.path());
  const double right = run_checked(folder.path()).number("/metrics/accuracy");
  std::string text = read_text(folder.path() / "language.tensor");
  const std::string rotation = "]], k)";
  text.replace(text.find(rotation), rotation.size(), "]], -k)");
  folder.write("language.tensor", text);
  const Reply wrong = command({"run", folder.path(), "--json", "-"});
  CHECK(wrong.number("/metrics/accuracy") > 0.9 * right);
  CHECK(wrong.json("/check/passed") == "false");
  CHECK(wrong.status == 1);
}

TEST_CASE("this build and clang's with sanitizers give the same JSON", "[.full][pitfalls]") {
  const TempDir folder;
  const Reply built =
      Process({source_dir() / "dev", "sanitize", "--show-only"}, folder.path() / "log").finish();
  INFO(built.out);
  REQUIRE(built.status == 0);
  for (const std::string& workload : workload_names(workloads_folder())) {
    for (const char* machine : {"default", "edge", "h100-sm"}) {
      INFO(workload << " on " << machine);
      const fs::path json = folder.path() / "result.json";
      REQUIRE(Process({"env", "ASAN_OPTIONS=detect_leaks=0", source_dir() / "build-sanitize/hdcsim",
                       "run", workload, "--arch", machine, "--json", json},
                      folder.path() / "log")
                  .finish()
                  .status == 0);
      CHECK((Reply{.out = read_text(json)}.stable_json() ==
             run_checked(workload, {}, {"--arch", machine}).stable_json()));
    }
  }
}

}  // namespace
}  // namespace hdcsim::test
