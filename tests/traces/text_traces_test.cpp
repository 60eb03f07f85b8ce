// Access traces, and the traces of DRAM simulators.
#include <algorithm>

#include "base/file.hpp"
#include "sim/run/dram_trace.hpp"
#include "sim/run/run.hpp"
#include "tests/traces/recorded/recording.hpp"

namespace hdcsim::test {
namespace {

Reply replay_text(const std::string& name, const std::string& text, const Arguments& options = {}) {
  const TempDir folder;
  return json_of({"replay", folder.write(name, text).string()}, options);
}

void check_refused(const std::string& name, const std::string& text, const Arguments& phrases) {
  const TempDir folder;
  require_failure({"replay", folder.write(name, text).string()}, 2, phrases);
}

TEST_CASE("an access trace runs each line once, on its thread", "[traces]") {
  const std::string text =
      "# three records\n0 load shared 0 4\n2 store global 0x100 # note\n\n0 add.u32 shared 8";
  const Reply reply = replay_text("a.access", text);
  CHECK(reply.number("/instructions") == 3 + 3);  // and a halt for each thread
  for (const char* kind : {"loads", "stores", "atomics"})
    CHECK(reply.number(std::string("/counters/load_store.") + kind) == 1);
  check_same_counts(reply, replay_text("A.ACCESS",
                                       "\xEF\xBB\xBF"
                                       "0\tload  shared 0\u00A04\r\n2 store global 256\r\n"
                                       "  0 add.u32 shared 8 \r\n"));
}

TEST_CASE("an access waits only if it says so, and pays for its bank conflicts", "[traces]") {
  const auto cycles = [](const std::string& text) {
    return replay_text("a.access", text, {"--set", "shared.banks=32"}).number("/cycles");
  };
  const double one = cycles("0 load shared 0");
  CHECK(cycles("0 load shared 0\n0 load shared 0") == one + 1);
  CHECK(cycles("0 load shared 0\n0 load! shared 0") == 2 * one);
  CHECK(cycles("0 load shared 0 4 8 12") == one);
  CHECK(cycles("0 load shared 0 128 256 384") > one);
  CHECK(cycles("0 load shared 100000000") == one);
}

TEST_CASE("a bad access trace is refused at its line and column", "[traces]") {
  check_refused("a.access", "# nothing\n", {"no accesses"});
  check_refused("a.access", "0 load shared 0\nx load shared 0", {"a.access:2:1", "a thread"});
  check_refused("a.access", "0 lod shared 0", {":1:3", "unknown operation 'lod'"});
  check_refused("a.access", "0 load local 0", {":1:8", "shared or global"});
  check_refused("a.access", "0 load shared", {"an address", "the line ends"});
  check_refused("a.access", "0 load shared -4", {"'-4'"});
  check_refused("a.access", "0 add.u32 shared 2", {"multiple of 4"});
  check_refused("a.access", "0", {":1:2", "unknown operation"});
}

TEST_CASE("the three DRAM dialects are recognised, and a write is a write", "[traces]") {
  const std::vector<MemoryRequest> expected{{0x1234, 0, false}, {4096, 0, true}};
  for (const auto& [text, dialect] :
       {std::pair{"0x1234 R\n1000 W\n", Dialect::ramulator1},
        {"LD 0x1234\nST 4096", Dialect::ramulator2},
        {"# c\n0x1234 READ 0\n0x1000\twrite  0\n", Dialect::dramsim3}}) {
    const MemoryTrace trace(text, "t");
    CHECK(trace.dialect() == dialect);
    CHECK(trace.requests() == expected);
    const Reply reply = replay_text("t.trace", text);
    CHECK(reply.number("/counters/load_store.loads") == 1);
    CHECK(reply.number("/counters/load_store.stores") == 1);
    CHECK(reply.number("/counters/dram.read_bytes") >= 64);
  }
}

TEST_CASE("a DRAMsim3 request is not made before its clock", "[traces]") {
  const double due = 50000 * cycles_a_dram_clock(load_architecture("default"));
  const double cycles = replay_text("t", "0x0 READ 0\n0x10000 READ 50000").number("/cycles");
  CHECK(cycles > due);
  CHECK(cycles < due + 2000);
}

TEST_CASE("a bad DRAM trace is refused at its line", "[traces]") {
  check_refused("t", "\n\nhello world", {"t:3", "Ramulator 1", "DRAMsim3"});
  check_refused("t", "0x0 READ 1\n0x40 W", {"t:2:6", "READ or WRITE"});
  check_refused("t", "0x0 R\nLD 0x40", {"t:2:1", "an address"});
  check_refused("t", "LD 1f", {"t:1:4", "'1f'"});
  check_refused("t", "0x0 READ", {"a DRAM clock"});
  check_refused("t", "0x0 R 5", {"the end of the line"});
  check_refused("t", "0xffffffffffffffff R", {"an address"});
}

TEST_CASE("an exported DRAM trace has every burst, in order of time", "[traces]") {
  const TempDir folder;
  const std::string path = (folder.path() / "requests").string();
  const std::size_t dialect = GENERATE(0, 1, 2);
  const Reply reply = run_checked("gemm", {},
                                  {"--set", "llc.bytes=16384", "--dram-trace", path,
                                   "--dram-format", std::string(kDialectNames[dialect])});
  const MemoryTrace trace(read_text(path), path);
  CHECK(trace.dialect() == static_cast<Dialect>(dialect));
  const auto bursts = [&](bool write) {
    return static_cast<double>(std::ranges::count(trace.requests(), write, &MemoryRequest::write));
  };
  CHECK(bursts(true) > 0);
  CHECK(64 * bursts(true) == reply.number("/counters/dram.written_bytes"));
  CHECK(64 * bursts(false) == reply.number("/counters/dram.read_bytes"));
  CHECK(std::ranges::is_sorted(trace.requests(), {}, &MemoryRequest::clock));
  require_failure({"run", "gemm", "--dram-trace", path, "--set", "global.model=ideal"}, 2,
                  {"no DRAM"});
}

}  // namespace
}  // namespace hdcsim::test
