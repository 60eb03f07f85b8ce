#include "sim/run/installation.hpp"
#include "sim/run/run.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"
#include "tests/support/programs.hpp"

namespace hdcsim::test {
namespace {

using Catch::Matchers::ContainsSubstring;

TimingPlan plan_of(const std::string& text) {
  Program program = program_of(text);
  return plan_timing(program, {});
}

TEST_CASE("timing mode gives a workload's timed figures, or refuses it", "[timing]") {
  std::set<std::string> accepted;
  for (const std::string& workload : workload_names(workloads_folder())) {
    INFO(workload);
    const Reply reply = command({"run", workload, "--mode", "timing", "--json", "-"});
    if (reply.status != 0) {
      CHECK(reply.status == 2);
      CHECK_THAT(reply.err, ContainsSubstring("use --mode timed"));
      continue;
    }
    accepted.insert(workload);
    const Reply timed = run_checked(workload);
    for (const std::string key : {"/cycles", "/instructions", "/breakdown", "/counters"})
      CHECK(reply.json(key) == timed.json(key));
    CHECK(reply.json("/check/passed") == "null");
  }
  for (const std::string workload : {"gemm", "classify", "language", "histogram", "attention"})
    CHECK(accepted.contains(workload));
}

TEST_CASE("timing mode refuses control, sizes and addresses that need skipped values", "[timing]") {
  const std::string unknown = "hcount r1, h0\n";
  for (const std::string use :
       {"beq r1, 0, end\nend:", "loop r1\nnop\nendloop", "vlen r1", "vget.u8 r2, v0, r1",
        "load.u8 r2, [data + r1]", "vmov.i32 v0, r1\nvgather.u8 v1, [data], v0",
        "flag.first f0, r1\nvstore.u8 [data], 0 if f0",
        "store.u8 [data], r1\nload.u8 r2, [data]\nvlen r2", "loop 2\nvlen r2\nmov r2, r1\nendloop",
        ".shared s, 8\nstore.u8 [data], r1\ndma.copy [s], [data], 8\nload.u8 r2, [s]\nvlen r2"}) {
    INFO(use);
    CHECK_THROWS_WITH(plan_of(unknown + use),
                      ContainsSubstring("test.s:") && ContainsSubstring("timing mode skips"));
  }
  CHECK_NOTHROW(plan_of(unknown + "store.u8 [data], r1\nmov r1, 4\nvlen r1"));
  CHECK_NOTHROW(plan_of(unknown + "hrand h1, r1, r1\nvmov.i32 v1, r1\nvshuffle.u8 v2, v0, v1"));
  require_failure({"run", "gemm", "--mode", "timing", "--dump", "c=c.npy"}, 2, {"--dump"});
}

TEST_CASE("timing mode keeps the buffers that are read, and the groups that write them",
          "[timing]") {
  const TimingPlan floats = plan_of("vload.f32 v0, [data]\nvstore.f32 [data], v0");
  CHECK(!floats.buffer_needed[0]);
  CHECK(floats.skippable.contains("main"));
  const TimingPlan counting = plan_of("atom.add.u32 r1, [data], 1");
  CHECK(counting.buffer_needed[0]);
  CHECK(counting.skippable.empty());
  CHECK(plan_of("time r1").skippable.empty());
  CHECK(plan_of(".shared s, 8\natom.add.u32 r1, [s], 1").skippable.empty());
  CHECK(plan_of(".shared s, 8\ndma.copy [s], [data], 8\nload.u8 r1, [s]").buffer_needed[0]);
}

TEST_CASE("a 2048^3 GEMM counts its MACs in 64 bits", "[timing]") {
  const Reply reply = command({"run", "gemm", "--mode", "timing", "-p", "m=2048", "-p", "n=2048",
                               "-p", "k=2048", "--json", "-"});
  CHECK(reply.json("/metrics/macs") == "8589934592");
  CHECK(reply.json("/counters/tile.macs") == "8589934592");
}

TEST_CASE("a buffer that timing mode never reads may be larger than any array", "[timing]") {
  const TempDir folder;
  const std::string workload =
      folder.write("w.toml", "program = 'w.s'\nbuffers.big = { type = 'f32', shape = '1 << 35' }")
          .string();
  const auto status_of = [&](const std::string& assembly, const std::string& mode) {
    folder.write("w.s", assembly);
    return command({"run", workload, "--mode", mode}).status;
  };
  CHECK(status_of("vstore.f32 [big + big.bytes - 64], 1", "timing") == 0);
  CHECK(status_of("vstore.f32 [big + big.bytes - 60], 1", "timing") == 3);
  CHECK(status_of("load.u32 r1, [big]", "timing") == 2);
  CHECK(status_of("nop", "timed") == 2);
}

}  // namespace
}  // namespace hdcsim::test
