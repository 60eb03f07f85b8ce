// A mismatch names the line that last wrote the element.
#include <fmt/core.h>

#include "sim/run/run.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"

namespace hdcsim::test {
namespace {

/// Only y[2] is wrong, whatever is written there.
std::string workload(const TempDir& dir, const std::string& program, int threads = 1) {
  dir.write("k.s", program);
  return dir
      .write("workload.toml", fmt::format(R"(program = "k.s"
parameters = {{ x = {{ path = "" }} }}
launches = [{{ name = "main", threads = {} }}]
[buffers]
x = {{ type = "i32", file = "x", values = [0, 0, 0, 0] }}
y = {{ type = "i32", values = [0, 0, 5, 0], expect = [0, 0, -1, 0] }})",
                                          threads))
      .string();
}

}  // namespace

TEST_CASE("every kind of write can be the last") {
  const TempDir dir;
  for (const std::string write :
       {"store.i32 [y + 8], 1", "store.u8 [y + 11], 1", "vstore.i32 [y], v0",
        "vstore.strided.i32 [y + 8], v0, 0", "vscatter.i32 [y + 8], v0, v0", "hstore [y + 8], h0",
        "cstore.i32 [y], c0", "catom.add [y], c0", "atom.add.i32 _, [y + 8], 1",
        "atom.add.f32 _, [y + 8], 1", "atom.cas.i32 _, [y + 8], 5, 6", "vatom.count [y + 8], v0",
        "dma.copy [y], [x], 4, 2, 8, 4", "tstore.i32 [y], z0"}) {
    // Before it comes another write, and after it reads, masked lanes and neighbours.
    const std::string path = workload(
        dir, "vlen 4\nhdim 4\ntenable\ntshape 1, 4, 1\natom.add.i32 _, [y + 8], 0\n" + write +
                 "\nload.i32 r0, [y + 8]\nvstore.i32 [y], v0 if f0\nstore.i32 [y + 4], "
                 "0\nstore.i32 [y + 12], 0\n"
                 "dma.copy [x], [y], 16\nstore.i32 [x + 8], 0\n.shared s, 512\nstore.i32 [s + "
                 "264], 0\n");
    for (const std::string mode : {"timed", "functional"})
      require_failure({"run", path, "--mode", mode}, 1,
                      {"index 2", "thread 0 at k.s:6 (" + write + ")"});
  }
}

TEST_CASE("a mismatch says when nothing wrote the element") {
  const TempDir dir;
  const Reply reply = command({"run", workload(dir, "store.i32 [y], 0"), "--json", "-"});
  CHECK_THAT(reply.err, Catch::Matchers::ContainsSubstring("actual 5; nothing wrote it"));
  CHECK(reply.json("/check/mismatches/0/written") == "false");
  CHECK(reply.json("/check/mismatches/0/writer") == "null");
}

TEST_CASE("the last writer is found from the first contents, on the machine that ran") {
  const TempDir dir;
  // Thread 0 waits for a division and thread 1 for a multiply. A second run on y would skip both.
  const std::string path = workload(dir, R"(.macro put value
    store.i32 [y + 8], value
  .end
    load.i32 r1, [y + 8]
    bne r1, 5, done
    barrier
    id.thread r0
    bne r0, 0, second
    div r1, r0, 1
    put r1
    halt
  second:
    mul r1, r0, 1
    put r1
  done:)",
                                    2);
  for (const int last : {0, 1}) {
    const Reply reply =
        command({"run", path, "--json", "-", "--set",
                 last == 0 ? "scalar.divide_latency=200" : "scalar.multiply_latency=200"});
    CHECK(reply.json("/check/mismatches/0/actual") == fmt::format("\"{}\"", last));
    CHECK(reply.number("/check/mismatches/0/writer/thread") == last);
    CHECK(reply.number("/check/mismatches/0/writer/source/0/line") == 2);
    CHECK(reply.number("/check/mismatches/0/writer/source/1/line") == (last == 0 ? 10 : 14));
    CHECK(reply.json("/check/mismatches/0/writer/source/1/file") == "\"k.s\"");
  }
}

TEST_CASE("no writer is named when the run cannot be repeated") {
  const TempDir dir;
  const std::string path = workload(dir, "load.i32 r0, [x]\nstore.i32 [y + 8], r0");
  Job changed = load_job(path);
  changed.buffers.front().array.set_bits(0, 3);
  CHECK_FALSE(
      run(changed, load_architecture("default")).check.mismatches.at(0).written.has_value());

  const std::filesystem::path input = dir.write("x.csv", "1\n");
  Job orphan = load_job(path, {"x=" + input.string()});
  remove(input);
  CHECK_FALSE(run(orphan, load_architecture("default")).check.mismatches.at(0).written.has_value());
}

}  // namespace hdcsim::test
