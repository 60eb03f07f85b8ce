#include <fmt/core.h>

#include "base/error.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/programs.hpp"

namespace hdcsim::test {
namespace {

struct Case {
  std::string operation, type, old, operands, stored;
};

TEST_CASE("each atomic returns the old value and stores its result", "[memory]") {
  const Case c = GENERATE(values<Case>({{"add", "u32", "0xFFFFFFFF", "2", "1"},
                                        {"add", "i64", "1 << 40", "-1", "(1 << 40) - 1"},
                                        {"add", "f32", "1.5", "0.25", "1.75"},
                                        {"add", "f64", "1e100", "1e100", "2e100"},
                                        {"sub", "i32", "3", "5", "-2"},
                                        {"inc", "u32", "4", "5", "5"},
                                        {"inc", "u32", "5", "5", "0"},
                                        {"inc", "u64", "9", "5", "0"},
                                        {"dec", "u32", "5", "5", "4"},
                                        {"dec", "u32", "0", "5", "5"},
                                        {"dec", "u64", "9", "5", "5"},
                                        {"min", "i32", "-1", "1", "-1"},
                                        {"min", "u32", "0xFFFFFFFF", "1", "1"},
                                        {"max", "i64", "-1", "1", "1"},
                                        {"max", "u32", "0x80000000", "1", "0x80000000"},
                                        {"and", "u32", "12", "10", "8"},
                                        {"or", "u32", "12", "10", "14"},
                                        {"xor", "u64", "12", "10", "6"},
                                        {"exch", "i32", "-7", "3", "3"},
                                        {"cas", "i32", "-7", "-7, 3", "3"},
                                        {"cas", "u64", "7", "8, 3", "7"}}));
  const std::string word = GENERATE("s + 8", "data + 64");
  const std::string atomic =
      GENERATE("atom.{0}.{1} r1, [word], {2}",
               "vlen 1\nvatom.{0}.{1} v1, [word], v0, {2}\nvget.{1} r1, v1, 0");
  const std::string text =
      fmt::format(R"(
    .shared s, 16
    .const word = {0}
    store.{1} [word], {2}
    {3}
    store.{1} [data], r1
    load.{1} r1, [word]
    store.{1} [data + 8], r1
    store.{1} [data + 16], {2}
    store.{1} [data + 24], {4})",
                  word, c.type, c.old,
                  fmt::format(fmt::runtime(atomic), c.operation, c.type, c.operands), c.stored);
  CAPTURE(text);
  const Outcome outcome = execute(text);
  CHECK(outcome.read<std::uint64_t>(2) == outcome.read<std::uint64_t>(2, 16));
}

TEST_CASE("active lanes on one word take effect in ascending order", "[memory]") {
  const Outcome outcome = execute(R"(
    vlen 4
    viota.i32 v1, 1, 1
    flag.unpack f0, 13
    vatom.add.i32 v1, [data + 16], v0, v1 if f0
    vstore.i32 [data], v1
    vatom.count [data + 20], v0 if f0)");
  CHECK(outcome.read<std::int32_t>(6) == std::vector{0, 2, 1, 4, 8, 3});
}

TEST_CASE("a misaligned atomic is a fault", "[memory]") {
  CHECK_THROWS_AS(execute("atom.add.u64 _, [data + 4], 1"), ProgramFault);
  CHECK_THROWS_AS(execute("vatom.add.u32 _, [data + 2], v0, 1"), ProgramFault);
  CHECK_THROWS_AS(execute("vatom.count [data + 1], v0"), ProgramFault);
}

TEST_CASE("a spin lock keeps the counts that are lost without it", "[memory]") {
  const auto count = [](const std::string& word, bool locked, std::uint32_t groups) {
    const std::string text = fmt::format(R"(
      .include "lock.s"
      .shared s, 4
      .scalar n
      loop 10
        {0}lock {1}
        load.u32 n, [data]
        add n, n, 1
        store.u32 [data], n
        {0}unlock {1}
      endloop)",
                                         locked ? "" : ";", word);
    return simulate(text, {.threads = 8, .groups = groups, .ideal_memory = false})
        .read<std::uint32_t>(1)[0];
  };
  CHECK(count("s", true, 1) == 80);
  CHECK(count("data + 128", true, 4) == 320);
  CHECK(count("s", false, 1) < 80);
}

}  // namespace
}  // namespace hdcsim::test
