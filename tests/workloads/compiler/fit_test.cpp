// How well programs are fitted to machines, and the options and reports that go with that.
#include <fmt/core.h>

#include "base/file.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/workloads/compiler/tensor_workload.hpp"

namespace hdcsim::test {
namespace {

double cycles_of(const std::string& workload, const Arguments& parameters,
                 const Arguments& options) {
  return run_checked(workload, parameters, options).number("/cycles");
}

Arguments set_all(const Arguments& settings) {
  Arguments options;
  for (const std::string& setting : settings) options.insert(options.end(), {"--set", setting});
  return options;
}

/// One array a cluster, with ports that can feed it.
Arguments big_array(int side, const std::string& dataflow, int clusters = 1) {
  return set_all({fmt::format("clusters={}", clusters), "global.model=ideal",
                  "tile.placement=cluster", fmt::format("tile.rows={}", side),
                  fmt::format("tile.columns={}", side), "tile.dataflow=" + dataflow,
                  "tile.rate.i8=1", "tile.load_bytes=4096", "tile.store_bytes=4096",
                  "load_store.load_bytes=4096", "load_store.store_bytes=4096",
                  "global.lines_per_cycle=64"});
}

std::string topology(const TempDir& folder, const std::string& rows) {
  return "topology=" + folder.write("t.csv", rows).string();
}

TEST_CASE("compiled programs keep up with the kernels written in assembly", "[compiler]") {
  const std::string arch = GENERATE("edge", "default", "server");
  const auto check = [&](const std::string& compiled, const std::string& by_hand,
                         Arguments parameters, const Arguments& for_hand = {}) {
    INFO(compiled << " on " << arch);
    const double ours = cycles_of(compiled, parameters, {"--arch", arch});
    parameters.insert(parameters.end(), for_hand.begin(), for_hand.end());
    CHECK(ours <= 1.25 * cycles_of(by_hand, parameters, {"--arch", arch}));
  };
  const std::string released = (source_dir() / "tests/release/0.1.0/shipped/").string();
  const std::string examples = (source_dir() / "examples/tensor/").string();
  check("classify", released + "classify", {});
  check("language", released + "language", {"test_limit=50"});
  check("gemm", "gemm", {"epilogue=polynomial"}, {"tile=16"});
  check(examples + "attention", "attention", {});
  check(examples + "dollar-of-mexico", "dollar-of-mexico", {});
}

TEST_CASE("a systolic array of any size comes near the formula", "[compiler]") {
  const TempDir folder;
  const int side = GENERATE(16, 32, 48, 64, 128, 256);
  const auto blocks = [&](int length) { return (length + side - 1) / side; };
  const Arguments product{topology(folder, "g,256,256,768")};
  INFO(side);
  CHECK(cycles_of("network", product, big_array(side, "weight-stationary")) <=
        1.3 * blocks(768) * blocks(256) * (256 + 3 * side - 2));
  CHECK(cycles_of("network", product, big_array(side, "output-stationary")) <=
        1.3 * blocks(256) * blocks(256) * (768 + 2 * side - 2));
}

TEST_CASE("channels and small layers spread over the clusters", "[compiler]") {
  const TempDir folder;
  const Arguments layers{topology(
      folder,
      GENERATE("x_DP,10,10,3,3,32,1,1", "a,64,64,900\nb,64,64,900\nc,64,64,900\nd,64,64,900"))};
  CHECK(cycles_of("network", layers, big_array(64, "output-stationary", 4)) * 3 <
        cycles_of("network", layers, big_array(64, "output-stationary", 1)));
}

TEST_CASE("more cores help, even with one query", "[compiler]") {
  const auto on = [](int cores) {
    return set_all({"clusters=1", "core.thread_slots=1", fmt::format("cluster.cores={}", cores)});
  };
  CHECK(cycles_of("language", {}, on(12)) * 1.3 < cycles_of("language", {}, on(8)));
  const auto query = [&](int cores) {
    const Reply reply = run_checked("classify", {"test_limit=1"}, on(cores));
    REQUIRE(reply.json("/launches/2/name") == "\"test\"");
    return reply.number("/launches/2/cycles");
  };
  CHECK(query(4) * 3 < query(1));
}

TEST_CASE("the report shows empty cells and idle cores", "[compiler]") {
  const TempDir folder;
  const Reply gemv = run_checked("network", {topology(folder, "v,1,256,768")},
                                 big_array(128, "weight-stationary"));
  CHECK(gemv.number("/utilisation/tile.cells") == 256 * 768 / (128 * 128 * gemv.number("/cycles")));
  CHECK(gemv.json("/notes").find("most of the tile unit is unused") != std::string::npos);
  CHECK(run_checked("gemm", {"tile=16"}, {"--arch", "server"}).json("/notes").find("no thread") !=
        std::string::npos);
  CHECK(run_checked("gemm", {"m=256", "n=256"}).json("/notes") == "[]");
}

TEST_CASE("a network is checked a layer at a time, with the same results", "[compiler]") {
  const TempDir folder;
  const Arguments layers{topology(folder, "a,90,70,50\nb,100,3,200\nc,64,64,64")};
  const std::string file = (folder.path() / "outputs.npy").string();
  CHECK(cycles_of("network", layers, {}) ==
        cycles_of("network", layers, {"--dump", "outputs=" + file}));

  const std::string copy = (folder.path() / "copy").string();
  REQUIRE(command({"new", copy, "--from", "network"}).status == 0);
  std::string text = read_text(copy + "/network.tensor");
  write_file(copy + "/network.tensor", text + "        if n == 3: outputs[c + 7] += 1\n");
  require_failure({"run", copy, "-p", layers[0]}, 1, {"1 element", "index 6307", "network.tensor"});
}

TEST_CASE("a replay equals a live run with the recording machine's fit", "[compiler]") {
  const TempDir folder;
  const std::string trace = (folder.path() / "t.trace").string();
  run_checked("gemm", {}, {"--trace", trace});
  const double replayed =
      command({"replay", trace, "--arch", "server", "--json", "-"}).number("/cycles");
  const Reply live = run_checked("gemm", {}, {"--arch", "server", "--fit", "default"});
  CHECK(live.number("/cycles") == replayed);
  CHECK(live.json("/fit/machine") == "\"default\"");
  CHECK(cycles_of("gemm", {}, {"--arch", "server"}) < replayed);
  CHECK(command({"compare", "gemm", "--arch", "default", "--arch", "server", "--fit", "default",
                 "--json", "-"})
            .number("/runs/1/cycles") == replayed);
}

TEST_CASE("tuning never loses, and sometimes gains", "[compiler]") {
  int gains = 0;
  for (const char* arch : {"edge", "default", "server", "h100-sm"}) {
    const double plain = cycles_of("network", {}, {"--arch", arch});
    const double tuned = cycles_of("network", {}, {"--arch", arch, "--tune"});
    CHECK(tuned <= plain);
    gains += tuned < plain ? 1 : 0;
  }
  CHECK(gains > 0);
  require_failure({"run", "gemm", "--tune", "--mode", "functional"}, 2, {"--tune needs a machine"});
}

TEST_CASE("a sweep fits each point, and keeps it", "[compiler]") {
  const TempDir folder;
  folder.write("w/k.s", "loop turns\nnop\nendloop");
  const std::string reads_machine =
      folder.write("w/workload.toml", "program = 'k.s'\nconstants.turns = '1000 * machine.cores'")
          .string();
  const std::string workload = GENERATE(false, true) ? reads_machine : "gemm";
  Arguments sweep{"sweep",        workload, "--vary",
                  "clusters=1,3", "--out",  (folder.path() / "s").string()};
  const auto results = [&](const std::string& counts) {
    const Reply reply = command(sweep);
    CHECK(reply.status == 0);
    CHECK(reply.out.starts_with(counts));
    return read_text(folder.path() / "s/results.csv");
  };
  const std::string fitted = results("Points run: 2.");
  CHECK(results("Points run: 0.") == fitted);
  sweep.insert(sweep.end(), {"--fit", "edge"});
  CHECK(results("Points run: 2.") != fitted);
}

TEST_CASE("`compile` writes a plain workload that takes the same cycles", "[compiler]") {
  const TempDir folder;
  const std::string out = (folder.path() / "plain").string();
  const auto [workload, parameter] =
      GENERATE(table<std::string, std::string>({{"classify", "epochs=1"},
                                                {"language", "test_limit=9"},
                                                {"network", "type=bf16"},
                                                {"spmm", "seed=2"}}));
  const Arguments compile{"compile", workload, "-p", parameter, "--arch", "server", "--out", out};
  REQUIRE(command(compile).status == 0);
  CHECK(cycles_of(out, {}, {"--arch", "server"}) ==
        cycles_of(workload, {parameter}, {"--arch", "server"}));
  require_failure(compile, 2, {"already exists"});
}

TEST_CASE("the profile gives cycles by line of the tensor program", "[compiler]") {
  const TempDir folder;
  const std::string workload =
      tensor_workload(folder, "x = { type = 'f32', shape = [64, 64], random = [0, 1] }",
                      "t = x @ x\nregion \"rest\":\n  x = exp(t)\n");
  const Reply reply = command({"run", workload, "--profile", "--json", "-"});
  CHECK(reply.json("/profile/lines/0/text") == "\"t = x @ x\"");
  CHECK(reply.number("/profile/lines/1/line") == 3);
  CHECK(reply.json("/launches/1/name") == "\"rest\"");
  CHECK(reply.json("/fit/kernels/0/source") == "\"p.tensor:1\"");
}

TEST_CASE("each kernel has its cost, and the line that did most of its work", "[compiler]") {
  const TempDir folder;
  const std::string workload =
      tensor_workload(folder, "x = { type = 'f32', shape = [64, 64], random = [0, 1] }",
                      "at \"mine.py\", 5, \"t = x @ x\"\nt = x @ x\n"
                      "at \"mine.py\", 6, \"t += 1\"\nt = t + 1\nregion \"rest\":\n  x = exp(t)\n");
  const Reply reply = command({"run", workload, "--json", "-"});
  CHECK(reply.json("/fit/kernels/0/source") == "\"mine.py:5\"");
  CHECK(reply.json("/fit/kernels/0/text") == "\"t = x @ x\"");
  CHECK(reply.number("/fit/kernels/1/cycles") == reply.number("/launches/1/cycles"));
  CHECK(reply.number("/launches/0/joules") + reply.number("/launches/1/joules") ==
        Approx(reply.number("/estimate/joules")).epsilon(1e-12).scale(0));
}

TEST_CASE("a workload knows which of its parameters were given", "[compiler]") {
  const TempDir folder;
  const std::string workload = tensor_workload(
      folder, "x = { type = 'i32', shape = 1 }\n[parameters]\nn = 3\n[metrics]\nown = 'n.given'",
      "x = n");
  CHECK(command({"run", workload, "--json", "-"}).number("/metrics/own") == 0);
  CHECK(command({"run", workload, "-p", "n=3", "--json", "-"}).number("/metrics/own") == 1);
}

TEST_CASE("a long loop has few kernels and little memory", "[compiler]") {
  const TempDir folder;
  const Job job =
      load_job(tensor_workload(folder,
                               "x = { type = 'f32', shape = [300, 100], random = [0, 1] }\nw = { "
                               "type = 'f32', shape = 100 }",
                               "v = w\nfor row in x:\n  v = v + row * (1 - sum(v * row))\nw = v"));
  CHECK(job.launches.size() >= 300);
  CHECK(job.program.kernels.size() < 10);
  CHECK(job.array("_scratch").size() < 4096);
}

TEST_CASE("timing mode takes a compiled program whose indices it computes", "[compiler]") {
  const TempDir folder;
  const std::string workload =
      tensor_workload(folder,
                      "x = { type = 'f32', shape = [50, 90], random = [0, 1] }\nkeys = { type = "
                      "'i32', shape = 50, random = [0, 999] }",
                      "t = x / sum(x, 0)\nx = t[argsort(keys)] + t");
  const Reply timing = command({"run", workload, "--mode", "timing", "--json", "-"});
  REQUIRE(timing.status == 0);
  CHECK(timing.number("/cycles") == command({"run", workload, "--json", "-"}).number("/cycles"));
}

TEST_CASE("`new --tensor` writes a workload that passes", "[compiler]") {
  const TempDir folder;
  const std::string out = (folder.path() / "w").string();
  REQUIRE(command({"new", out, "--tensor", "--check", GENERATE("file", "native")}).status == 0);
  CHECK_FALSE(std::filesystem::exists(out + "/kernel.s"));
  CHECK(run_checked(out, {"dim=1001"}).json("/fit/machine") == "\"default\"");
}

}  // namespace
}  // namespace hdcsim::test
