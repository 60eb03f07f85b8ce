// Damaged traces, interrupted recordings, and scarce memory.
#include <csignal>
#include <functional>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.hpp"
#include "sim/run/run.hpp"
#include "tests/support/process.hpp"
#include "tests/support/skip.hpp"
#include "tests/traces/recorded/recording.hpp"
#include "traces/recorded/contents.hpp"
#include "traces/recorded/sections.hpp"

namespace hdcsim::test {
namespace {

std::string sample() { return read_bytes(source_dir() / "tests/traces/version-1/version-1.trace"); }

/// The wait status of a child process that runs `work` and exits with its result.
int in_child(const std::function<int()>& work) {
  const pid_t child = fork();
  REQUIRE(child >= 0);
  if (child == 0) _exit(work());
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  return status;
}

TEST_CASE("a trace that is cut anywhere is refused", "[traces]") {
  const TempDir folder;
  const std::string whole = sample();
  for (std::size_t size = 0; size < whole.size(); ++size) {
    require_failure({"replay", folder.write("t", whole.substr(0, size)).string()}, 2,
                    {size == 0 ? "empty" : "cut short"});
  }
}

TEST_CASE("a trace with any byte flipped is refused", "[traces]") {
  const TempDir folder;
  const std::string whole = sample();
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string bytes = whole;
    bytes[at] = static_cast<char>(bytes[at] ^ (1 << at % 8));
    const bool in_version = at > 8 && at < 12;
    require_failure({"replay", folder.write("t", bytes).string()}, 2,
                    {in_version ? "newer" : "damaged"});
  }
  require_failure({"replay", folder.write("t", whole + whole).string()}, 2, {"damaged"});
}

TEST_CASE("a trace from a newer version is refused", "[traces]") {
  const TempDir folder;
  std::string bytes = sample();
  bytes[8] = kTraceFormat + 1;
  require_failure({"replay", folder.write("t", bytes).string()}, 2, {"version 2", "newer"});
}

TEST_CASE("records that no program could make are refused, despite good checksums", "[traces]") {
  const TempDir folder;
  Job job = load_job(write_workload(folder, "load.u8 r1, [data]", 1, 1));
  const auto trace_of = [&](const std::string& records) {
    const std::filesystem::path path = folder.path() / "t";
    const ChunkBlock block{{{.size = records.size()}}, records};
    SectionWriter file(path);
    file.write(SectionKind::header, {},
               TraceHeader{.program = job.program, .launches = job.launches}.encode());
    file.write(SectionKind::records, block.label(), block.encode());
    file.write(SectionKind::summary, {}, TraceSummary{{2}}.encode());
    file.commit();
    return path.string();
  };
  CHECK(json_of({"replay", trace_of({32, 3, 1, 0, 0})}).number("/instructions") == 2);
  require_failure({"replay", trace_of({32, 3, 1, 0})}, 2, {"before it halts"});
  require_failure({"replay", trace_of({32, 2, 1, 0, 0})}, 2, {"out of bounds"});
  require_failure({"replay", trace_of({0, 0})}, 2, {"does not fit"});
  require_failure({"replay", trace_of({1, 8})}, 2, {"leaves its kernel"});

  job = load_job(write_workload(folder, "dma.copy [data], [data], 16", 1, 1));
  CHECK(command({"replay", trace_of({96, 3, 16, 0, 5, 8, 0, 32, 0})}).status == 0);
  require_failure({"replay", trace_of({96, 3, 16, 0, 1, 0, 0, 0})}, 2, {"differ in size"});
  require_failure({"replay", trace_of({96, 3, 16, 0, 3, 8, 0, 0})}, 2, {"differ in size"});
  require_failure({"replay", trace_of({96, 3, 0, 0, 3, 0, 0, 0})}, 2, {"differ in size"});
}

TEST_CASE("a trace's program cannot read files", "[traces]") {
  const TempDir folder;
  std::string header(3, '\0');
  put_text(header, ".include '" + folder.write("mine.s", "nop").string() + "'");
  SectionWriter file(folder.path() / "t");
  file.write(SectionKind::header, {}, header + '\0');
  file.write(SectionKind::summary, {}, TraceSummary{}.encode());
  file.commit();
  require_failure({"replay", (folder.path() / "t").string()}, 2, {"cannot include files"});
}

TEST_CASE("a recording that fails leaves the older trace, and nothing like a new one", "[traces]") {
  const TempDir folder;
  const std::string trace = folder.write("t.trace", sample()).string();
  SECTION("the program faults") {
    require_failure({"run", "gemm", "--trace", trace, "--max-cycles", "100"}, 3, {"100"});
  }
  SECTION("there is no room") {
    CHECK(run_capped({"--fsize=2000"}, {"run", "classify", "--trace", trace}).status == 2);
    require_failure({"run", "gemm", "--trace", "/dev/full"}, 2, {"the disk is full"});
  }
  SECTION("the process is killed") {
    struct Killer : ExecutionObserver {
      void executed(const Thread& /*thread*/) override { std::raise(SIGKILL); }
    } killer;
    const int status = in_child([&] {
      Job job = load_job("gemm");
      run(job, load_architecture("default"), {.execution_observers = {&killer}, .trace = trace});
      return 0;
    });
    CHECK(WIFSIGNALED(status));
  }
  CHECK(read_bytes(trace) == sample());
  for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
    if (entry.path() != trace) CHECK(command({"replay", entry.path().string()}).status == 2);
  }
}

TEST_CASE("10^8 instructions record and replay in 256 MB", "[.full][traces]") {
  if (!HDCSIM_CAN_CAP_MEMORY) skip("a build without AddressSanitizer");
  const TempDir folder;
  const std::string trace = (folder.path() / "t.trace").string();
  const std::string json = (folder.path() / "t.json").string();
  // Pseudo-random addresses compress badly, and the wide machine holds 4,096 threads at once.
  const std::string workload = write_workload(folder, R"(
      id.global r1
      loop 3100
        fma r1, r1, 6364136223846793005, 1
        shr r2, r1, 40
        and r2, r2, 0x7fff
        load.u8 r3, [r2 + data]
      endloop)",
                                              16, 512);
  const Arguments wide{"--set", "clusters=8", "--set", "cluster.cores=2"};
  const auto capped = [&](Arguments arguments, const Arguments& machine) {
    arguments.insert(arguments.end(), machine.begin(), machine.end());
    arguments.insert(arguments.end(), {"--json", json});
    REQUIRE(run_capped({"--as=268435456"}, arguments, 3600).status == 0);
    return Reply{.out = read_text(json)};
  };
  const Reply on_few = capped({"run", workload, "--trace", trace}, {});
  CHECK(on_few.number("/instructions") > 1e8);
  const Reply replayed_on_many = capped({"replay", trace}, wide);
  check_same_counts(capped({"run", workload, "--trace", trace}, wide), replayed_on_many);
  check_same_counts(capped({"replay", trace}, {}), on_few);
}

}  // namespace
}  // namespace hdcsim::test
