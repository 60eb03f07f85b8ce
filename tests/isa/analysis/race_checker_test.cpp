#include "isa/analysis/race_checker.hpp"

#include "isa/execution/untimed.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/programs.hpp"

namespace hdcsim::test {
namespace {

using Catch::Matchers::ContainsSubstring;

/// The message, or "clean". The verdict must be the same with a machine and without.
std::string finding(const std::string& text, std::uint32_t threads = 2, std::uint32_t groups = 1) {
  const Program program = program_of(".include \"lock.s\"\n.shared s, 256\nid.global r9\n" + text);
  const auto check = [&](auto&& runner) -> std::string {
    std::vector<std::byte> data(4096);
    const std::vector<Buffer> buffers{{"data", data}};
    RaceChecker checker;
    Executor executor(program, {"test", "main", groups, 1, threads}, buffers, {&checker});
    try {
      runner.run(executor);
    } catch (const ProgramFault& found) {
      return found.what();
    }
    return "clean";
  };
  const std::string untimed = check(UntimedRunner(1'000'000));
  CHECK((check(Machine(Architecture(), {.max_cycles = 1'000'000})) == "clean") ==
        (untimed == "clean"));
  return untimed;
}

/// Lines that only one thread of the launch runs.
std::string only(int thread, const std::string& lines) {
  return ".scope\ncmp.eq r8, r9, " + std::to_string(thread) + "\nloop r8\n" + lines +
         "\nendloop\n.end\n";
}

bool races(const std::string& text, std::uint32_t threads = 2, std::uint32_t groups = 1) {
  const std::string message = finding(text, threads, groups);
  if (message == "clean") return false;
  REQUIRE_THAT(message, ContainsSubstring("data race"));
  return true;
}

TEST_CASE("a race is reported with its place, both threads and both lines", "[races]") {
  CHECK(finding(only(0, "store.i64 [data + 8], 1") + only(1, "load.u8 r1, [data + 15]")) ==
        "data race at offset 15 of buffer 'data': no barrier or atomic orders these\n"
        "  launch 'test', group 0, thread 0 writes it at test.s:7: store.i64 [data + 8], 1\n"
        "  launch 'test', group 0, thread 1 reads it at test.s:13: load.u8 r1, [data + 15]");
}

TEST_CASE("accesses conflict unless both read or both are atomic", "[races]") {
  const std::vector<std::pair<char, std::string>> accesses{
      {'r', "vgather.i32 v1, [data], v0"},
      {'r', "hsearch r1, r2, h0, [data], 1"},
      {'r', "dma.copy [data + 2048 + r7], [data], 4\ndma.wait"},
      {'r', "tenable\ntshape 2, 2, 2\ntload.f32 x0, [data], 64"},
      {'w', "vstore.i32 [data], 1"},
      {'w', "hstore [data], h0"},
      {'a', "atom.add.f32 _, [data], 1"},
      {'a', "vatom.count [data], v0"},
      {'a', "catom.add [data], c0"}};
  for (const auto& [kind_a, a] : accesses) {
    for (const auto& [kind_b, b] : accesses) {
      CAPTURE(a, b);
      const std::string first = "hdim 64\nmul r7, r9, 4\n" + only(0, a);
      CHECK(races(first + only(1, b)) == (kind_a != kind_b || kind_a == 'w'));
      CHECK(!races(first + "barrier\n" + only(1, b)));
    }
  }
}

TEST_CASE("neighbouring bytes do not conflict", "[races]") {
  CHECK(!races("store.u8 [data + r9], 1", 8));
  CHECK(races("store.u16 [data + r9], 1", 8));
  CHECK(races(only(0, "store.u32 [data], 1") +
              only(1, "store.u8 [data + 5], 1\nstore.u8 [data + 3], 1")));
}

TEST_CASE("a barrier orders only its own group", "[races]") {
  const std::string text = only(0, "store.i32 [data], 1") + "barrier\nload.i32 r1, [data]";
  CHECK(!races(text, 4, 1));
  CHECK(races(text, 2, 2));
  // The reader in the other group is not forgotten among those of the writer's.
  CHECK(races("load.i32 r1, [data]\nbarrier\n" + only(7, "store.i32 [data], 1"), 4, 2));
  CHECK(races("load.i32 r1, [data]\n" + only(3, "store.i32 [data], 1"), 4));
  CHECK(!races("id.thread r1\nstore.u8 [s + r1], 1", 2, 4));
}

TEST_CASE("a lock orders what it guards, and nothing else", "[races]") {
  const std::string update = "load.i32 r1, [data]\nstore.i32 [data], r1\n";
  CHECK(!races("loop 3\nlock data + 8\n" + update + "unlock data + 8\nendloop", 3, 3));
  CHECK(races("lock data + 8\nunlock data + 8\n" + update, 3));
  CHECK(races("mul r2, r9, 4\nlock data + 8 + r2\n" + update + "unlock data + 8 + r2", 3));
  CHECK(races("lock data + 8\n" + update + "store.u32 [data + 8], 0", 3));
}

TEST_CASE("order passes through a barrier, a flag and another barrier", "[races]") {
  const auto text = [](const std::string& before, const std::string& after) {
    return only(1, "store.i32 [data], 1") + before + only(0, "atom.exch.u32 _, [data + 8], 1") +
           only(2, "poll: atom.or.u32 r1, [data + 8], 0\nbeq r1, 0, poll") + after +
           only(3, "load.i32 r1, [data]");
  };
  CHECK(!races(text("barrier\n", "barrier\n"), 2, 2));
  CHECK(races(text("", "barrier\n"), 2, 2));
  CHECK(races(text("barrier\n", ""), 2, 2));
}

TEST_CASE("an atomic whose result is dropped acquires nothing", "[races]") {
  CHECK(races(only(0, "store.i32 [data], 1") + "atom.add.u32 _, [data + 8], 1\n" +
              only(1, "load.i32 r1, [data]")));
}

TEST_CASE("a transfer races with its own thread until it is waited for", "[races]") {
  const std::string two = "dma.copy [s], [data], 64\ndma.copy [s + 64], [data], 64\n";
  CHECK_THAT(finding(two + "load.i32 r1, [s]", 1), ContainsSubstring("no dma.wait"));
  CHECK(!races(two + "dma.wait 1\nload.i32 r1, [s]", 1));
  CHECK(races(two + "dma.wait 1\nload.i32 r1, [s + 64]", 1));
  CHECK(races(two + "load.i32 r1, [data]\ndma.wait 1\nstore.i32 [data], 1", 1));
  CHECK(!races(two + "dma.wait\nstore.i32 [data], 1", 1));
  CHECK(!races(only(0, two + "dma.wait") + "barrier\nload.i32 r1, [s]"));
  CHECK(races(only(0, two) + "barrier\ndma.wait\nload.i32 r1, [s]"));
}

TEST_CASE("shared memory must be written before it is read", "[races]") {
  CHECK(finding("store.u16 [s], 1\nload.u32 r1, [s]", 1) ==
        "read of unwritten memory at offset 2 of shared memory\n"
        "  launch 'test', group 0, thread 0 reads it at test.s:5: load.u32 r1, [s]");
  CHECK_THAT(finding("atom.add.u32 _, [s], 1", 1), ContainsSubstring("unwritten"));
  CHECK_THAT(finding(only(0, "store.u32 [s], 1") + "load.u32 r1, [s]", 1, 2),
             ContainsSubstring("unwritten"));
}

}  // namespace
}  // namespace hdcsim::test
