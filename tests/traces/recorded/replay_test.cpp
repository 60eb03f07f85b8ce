// A replay must be indistinguishable from the live run.
#include "sim/run/replay.hpp"

#include "base/file.hpp"
#include "sim/run/installation.hpp"
#include "tests/traces/recorded/recording.hpp"
#include "traces/recorded/trace_writer.hpp"

namespace hdcsim::test {
namespace {

using Catch::Matchers::ContainsSubstring;

TEST_CASE("every workload replays as it ran, and if exact, as it would run elsewhere", "[traces]") {
  const TempDir folder;
  const std::string trace = (folder.path() / "t.trace").string();
  const Arguments elsewhere{"--arch", "edge", "--set", "clusters=3", "--set", "cluster.cores=2"};
  std::map<std::string, bool> exact;
  for (const std::string& workload : workload_names(workloads_folder())) {
    INFO(workload);
    const Reply live = json_of({"run", workload, "--trace", trace});
    const Reply replayed = json_of({"replay", trace});
    check_same_counts(live, replayed);
    CHECK(live.json("/replay/exact") == "true");
    CHECK(replayed.json("/parameters") == live.json("/parameters"));
    CHECK(replayed.json("/check/passed") == "null");
    exact[workload] = replayed.json("/replay/exact") == "true";
    const Reply moved = json_of({"replay", trace}, elsewhere);
    CHECK(moved.json("/instructions") == live.json("/instructions"));
    if (exact[workload])
      check_same_counts(json_of({"run", workload, "--fit", "default"}, elsewhere), moved);
  }
  for (const char* workload : {"gemm", "language", "classify", "histogram", "network"})
    CHECK(exact.at(workload));
  CHECK_FALSE(exact.at("pfac"));  // it appends where an atomic says
}

TEST_CASE("a run with no machine records a trace for any machine", "[traces]") {
  const TempDir folder;
  const std::string trace = (folder.path() / "t.trace").string();
  json_of({"run", "attention", "--mode", "functional", "--trace", trace});
  check_same_counts(json_of({"run", "attention"}), json_of({"replay", trace}));
}

TEST_CASE("threads spread over many blocks are read back in another order", "[traces]") {
  const TempDir folder;
  const std::filesystem::path path = folder.path() / "t.trace";
  Job job = load_job(write_workload(folder, R"(
      id.global r1
      fma r2, r1, 7, 300
      loop r2
        fma r1, r1, 31, 7
        and r1, r1, 0x7fff
        vload.strided.u8 v1, [r1 + data], 100
        load.u8 r3, [r1 + data]
      endloop
      barrier)",
                                    9, 5, {"main", "main"}));
  const std::size_t buffer_bytes = GENERATE(997, 1 << 20);
  TraceWriter writer(path, {.program = job.program, .launches = job.launches}, buffer_bytes);
  const std::vector<Buffer> memory = job.memory();
  {
    Machine machine(load_architecture("server"));
    for (const Launch& launch : job.launches) {
      Executor executor(job.program, launch, memory, {&writer});
      machine.run(executor);
    }
  }
  writer.finish(0);
  const Architecture edge = load_architecture("edge");
  CHECK(replay(path, edge).total == run(job, edge).total);
}

TEST_CASE("a trace holds the largest sizes that instructions take", "[traces]") {
  const auto [program, shown] = GENERATE(Catch::Generators::table<std::string, std::string>({
      {fmt::format("tshape {}, 1, 1", kMaxTileRows), "m 4096, n 1, k 1"},
      {fmt::format("tshape 1, {}, 1", kMaxTileColumns), "m 1, n 256, k 1"},
      {fmt::format("tshape 1, 1, {}", kMaxTileDepth), "m 1, n 1, k 65536"},
      {fmt::format("dma.copy [data], [data + 1], 1, {}", kMaxRows), "16777216 rows"},
      {fmt::format("vlen {}\nvgather.u8 v1, [data], v0", kMaxVectorLength), "256 x 8 bits"},
      {fmt::format("hdim {}\nhcount r1, h0", kMaxDimension), "1048576 x 1 bits"},
  }));
  const TempDir folder;
  const std::string trace = (folder.path() / "t.trace").string();
  const std::string multiply =
      "\ntenable\ntload.i8 x0, [data]\ntload.i8 y0, [data]\ntmma.i32 z0, x0, y0";
  json_of({"run", write_workload(folder, program + multiply, 1, 1), "--mode", "functional",
           "--trace", trace});
  const Reply read = command({"trace", trace, "--thread", "0"});
  CHECK(read.err.empty());
  CHECK_THAT(read.out, ContainsSubstring(shown));
}

TEST_CASE("a trace holds the longest program", "[.full][traces]") {
  const TempDir folder;
  const std::string trace = (folder.path() / "t.trace").string();
  const std::string program = ".rept 1 << 18\nnop\nnop\nnop\nnop\n.end";
  json_of({"run", write_workload(folder, program, 1, 1), "--mode", "functional", "--trace", trace});
  CHECK(json_of({"replay", trace}).json("/instructions") == "1048577");
}

TEST_CASE("a GEMM trace takes under 0.1 byte an instruction", "[traces]") {
  const TempDir folder;
  const std::filesystem::path trace = folder.path() / "t.trace";
  const Reply reply = run_checked("gemm", {"m=256", "n=256", "k=256", "style=resident", "tile=4"},
                                  {"--mode", "functional", "--trace", trace.string()});
  CHECK(static_cast<double>(file_size(trace)) < 0.1 * reply.number("/instructions"));
}

TEST_CASE("the version-1 trace still reads as it did", "[traces]") {
  const std::filesystem::path folder = source_dir() / "tests/traces/version-1";
  const std::string trace = (folder / "version-1.trace").string();
  CHECK(command({"trace", trace, "--group", "1", "--thread", "1"}).out ==
        read_text(folder / "thread.txt"));
  const Reply replayed = json_of({"replay", trace});
  const Reply live = json_of({"run", folder.string()});
  check_same_counts(live, replayed);
  CHECK(replayed.json("/parameters") == live.json("/parameters"));
  CHECK(replayed.json("/replay/exact") == "false");
  CHECK_THAT(replayed.json("/replay/depends_on"), ContainsSubstring("records.s:29: bge"));
  CHECK_THAT(command({"replay", trace}).out, ContainsSubstring("approximate"));
}

TEST_CASE("hdcsim trace gives a summary, and a window of a thread", "[traces]") {
  const std::string trace = (source_dir() / "tests/traces/version-1/version-1.trace").string();
  CHECK_THAT(command({"trace", trace}).out,
             ContainsSubstring("105 instructions") && ContainsSubstring("approximate"));
  CHECK_THAT(
      command({"trace", trace, "--launch", "1", "--window", "1:2"}).out,
      ContainsSubstring("taken") && !ContainsSubstring("atom") && !ContainsSubstring("halt"));
  require_failure({"trace", trace, "--thread", "2"}, 2, {"no thread 2"});
  require_failure({"trace", trace, "--window", "5"}, 2, {"FIRST:END"});
  require_failure({"trace", (source_dir() / "README.md").string()}, 2, {"not a trace"});
}

TEST_CASE("a trace is told from a workload", "[traces]") {
  const TempDir folder;
  CHECK(is_trace(folder.write("requests.txt", "0x40 R\n")));
  CHECK(is_trace("missing.trace"));
  CHECK_FALSE(is_trace(write_workload(folder, "nop", 1, 1)));
  CHECK_FALSE(is_trace(folder.path()));
  CHECK_FALSE(is_trace("gemm"));
}

}  // namespace
}  // namespace hdcsim::test
