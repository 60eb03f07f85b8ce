// When a replay is exact, and when it must say that it is not.
#include <random>

#include "isa/analysis/write_history.hpp"
#include "tests/traces/recorded/recording.hpp"

namespace hdcsim::test {
namespace {

bool exact(const std::string& program, int groups = 1, const Arguments& kernels = {"main"}) {
  const TempDir folder;
  const std::string trace = (folder.path() / "t.trace").string();
  json_of({"run", write_workload(folder, program, groups, 2, kernels), "--trace", trace});
  return json_of({"replay", trace}).json("/replay/exact") == "true";
}

constexpr const char* kSteer = "\nbeq r1, 12345, out\nnop\nout:\n";

TEST_CASE("an atomic's result or the clock makes a replay approximate if it steers", "[traces]") {
  const std::string source = GENERATE("atom.add.u32 r1, [data], 4\n", "time r1\nand r1, r1, 4\n");
  CHECK(exact(source));
  CHECK(exact(source + "store.u32 [data + 64], r1\nvadd.i32 v1, v1, r1"));
  CHECK(exact(source + "mov r1, 0" + kSteer));
  for (const char* use : {kSteer, "load.u8 r2, [r1 + data + 99]", "loop r1\nnop\nendloop",
                          "add r1, r1, 1\nvlen r1", "vload.strided.u8 v1, [data + 99], r1",
                          "vadd.i32 v1, v1, r1\nvgather.u8 v2, [data + 99], v1",
                          "vcmp.eq.i32 f1, v1, r1\nvload.u8 v2, [data + 99] if f1"}) {
    INFO(use);
    CHECK_FALSE(exact(source + use));
  }
  const std::string partly_cleared = "vadd.i32 v1, v1, r1\nvlen 1\nvadd.i32 v1, v2, 0\nvlen 16\n";
  CHECK_FALSE(exact(source + partly_cleared + "vgather.u8 v2, [data + 99], v1"));
}

TEST_CASE("dependence on timing passes through memory, DMA and launches", "[traces]") {
  const std::string stored = R"(
      id.global r2
      shl r2, r2, 3
      time r1
      store.u32 [r2 + data], r1
      mov r1, 0
  )";
  CHECK_FALSE(exact(stored + "load.u8 r1, [r2 + data + 3]" + kSteer));
  CHECK(exact(stored + "load.u8 r1, [r2 + data + 4]" + kSteer));
  CHECK(exact(stored + "store.u32 [r2 + data], 5\nload.u32 r1, [r2 + data]" + kSteer));
  CHECK_FALSE(exact(".shared s, 64\n" + stored +
                    "dma.copy [r2 + s], [r2 + data], 8\ndma.wait\nload.u8 r1, [r2 + s]" + kSteer));
  CHECK_FALSE(exact(".kernel a" + stored + ".end\n.kernel b\nload.u8 r1, [data]" + kSteer + ".end",
                    1, {"a", "b"}));
}

TEST_CASE("what atomics leave is fixed only if they commute and have all been done", "[traces]") {
  const std::string read = std::string("\nload.u32 r1, [data]") + kSteer;
  CHECK(exact("atom.add.u32 _, [data], 1\natom.sub.u32 _, [data], 2\nbarrier" + read));
  CHECK_FALSE(exact("atom.add.u32 _, [data], 1" + read));
  CHECK_FALSE(exact("atom.add.u32 _, [data], 1\nbarrier" + read, 2));
  CHECK(exact(".kernel a\natom.max.u32 _, [data], 1\n.end\n.kernel b" + read + ".end", 2,
              {"a", "b"}));
  CHECK_FALSE(exact("atom.add.f32 _, [data], 0.1\nbarrier" + read));
  CHECK_FALSE(exact("id.thread r2\natom.exch.u32 _, [data], r2\nbarrier" + read));
  CHECK_FALSE(exact("atom.add.u32 _, [data], 1\natom.xor.u32 _, [data], 1\nbarrier" + read));
}

TEST_CASE("polling makes a replay approximate, whether or not it saw the flag", "[traces]") {
  const auto program = [](const std::string& reader, const std::string& meet = "") {
    return "id.thread r2\nbeq r2, 0, reader\nloop 2000\nnop\nendloop\nstore.u8 [data], 1\n" + meet +
           "halt\nreader:\n" + meet + reader;
  };
  const std::string poll = "again:\nload.u8 r1, [data]\nbeq r1, 0, again";
  CHECK_FALSE(exact(program(poll)));
  CHECK_FALSE(exact(program(std::string("load.u8 r1, [data]") + kSteer)));
  CHECK(exact(program(poll, "barrier\n")));
}

TEST_CASE("the write history agrees with one kept byte by byte", "[traces]") {
  constexpr std::uint64_t kBytes = 64;
  std::mt19937_64 random(1);
  WriteHistory history;
  std::array<bool, kBytes> varies{};
  for (int step = 0; step < 2000; ++step) {
    const std::uint64_t start = random() % kBytes;
    const std::uint64_t bytes = 1 + random() % std::min<std::uint64_t>(kBytes - start, 12);
    const Write write{.atomic = random() % 3 == 0, .varies = random() % 2 == 0};
    history.write({.rows = 1, .bytes = bytes, .address = start}, write);
    std::array<bool, kBytes> found{};
    for (std::uint64_t at = 0; at < kBytes; ++at) {
      if (at >= start && at < start + bytes)
        varies[at] = write.varies || (write.atomic && varies[at]);
      found[at] = history.varies({.rows = 1, .bytes = 1, .address = at}, {});
    }
    REQUIRE(found == varies);
  }
}

}  // namespace
}  // namespace hdcsim::test
