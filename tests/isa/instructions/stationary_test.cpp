// Each instruction on tables, against the plain instructions that it stands for.
#include <fmt/core.h>

#include "tests/support/catch.hpp"
#include "tests/support/programs.hpp"

namespace hdcsim::test {
namespace {

/// Five items of 100 bits at 0, and the symbols 3 1 4 1 0 2 at 1,000.
const std::string kItems = R"(
    hdim 100
    loop 5
        hrand h0, 7, r9
        hstore [r8 + data], h0
        add r8, r8, 16
        add r9, r9, 1
    endloop
    store.u64 [data + 1000], 0x020001040103
    hrand h7, 8, 0
    hitems r2, [data], 5
    hitems.random r3, 9, 20, 4
)";

TEST_CASE("pairs bind each symbol's item to the next key", "[stationary]") {
  std::string plain = kItems;
  int key = 0;
  for (const int symbol : {3, 1, 4, 1, 0, 2}) {
    plain += fmt::format("hrand h0, 7, {}\nhrand h1, 9, {}\nhbind h0, h0, h1\ncadd c0, h0\n",
                         symbol, 20 + key++ % 4);
  }
  CHECK(result_of(plain + "cpairs.u8 c1, [data + 1000], 6, r2, r3\ncmerge c1, c0, -1\n"
                          "cdot.counters r1, c1, c1") == 0);
  CHECK(result_of(plain + "cdot.counters r1, c0, c0") > 100);
  CHECK(result_of(plain + "hpairs.u8 h1, [data + 1000], 6, r2, r3, h7\ncthreshold h2, c0, h7\n"
                          "hhamming r1, h1, h2") == 0);
}

TEST_CASE("an n-gram turns each item once for each that follows", "[stationary]") {
  std::string plain = kItems;
  for (const auto& [a, b, c] : {std::tuple{3, 1, 4}, {1, 4, 1}, {4, 1, 0}, {1, 0, 2}}) {
    plain += fmt::format(
        "hrand h0, 7, {}\nhrand h1, 7, {}\nhrand h2, 7, {}\nhrotate h0, h0, 2\nhrotate h1, h1, 1\n"
        "hbind h0, h0, h1\nhbind h0, h0, h2\ncadd c0, h0\n",
        a, b, c);
  }
  CHECK(result_of(plain + "cgrams.u8 c1, [data + 1000], 4, r2, 3\ncmerge c1, c0, -1\n"
                          "cdot.counters r1, c1, c1") == 0);
  CHECK(result_of(plain + "hgrams.u8 h1, [data + 1000], 4, r2, 3, h7\ncthreshold h2, c0, h7\n"
                          "hhamming r1, h1, h2") == 0);
  CHECK(result_of(kItems + "hgrams.u8 h1, [data + 1000], 0, r2, 3, h7\nhhamming r1, h1, h7") == 0);
}

TEST_CASE("a projection multiplies by a matrix that lies either way", "[stationary]") {
  const auto product = [](const std::string& naming) {
    // The weights are 1 2 3 4 5 -6, and the input 10, -1.
    return execute(
               "hdim 3\nstore.u64 [data + 64], 0xfa0504030201\nstore.u16 [data + 96], 0xff0a\n" +
               naming +
               " r2, [data + 64], 2, 3\nxproject.i8 c0, [data + 96], r2, 4\n"
               "cstore [data], c0")
        .read<std::int32_t>(3);
  };
  CHECK(product("xweights.i8") == std::vector{6, 15, 36});
  CHECK(product("xweights.columns.i8") == std::vector{8, 26, 56});
  CHECK(product("xweights.b1") == std::vector{11, -9, -9});
}

TEST_CASE("a wrong use of a table is a fault", "[stationary]") {
  using Catch::Matchers::ContainsSubstring;
  const auto [line, cause] = GENERATE(
      std::pair<std::string, std::string>{"cpairs.u8 c0, [data + 1000], 6, r3, r2",
                                          "4 is not from 0 to 3"},
      std::pair{"mov r4, r2\ncgrams.u8 c0, [data], 1, r4, 1", "a register that `hitems` wrote"},
      std::pair{"mov r2, 0\ncgrams.u8 c0, [data], 1, r2, 1", "a register that `hitems` wrote"},
      std::pair{"xproject.u8 c0, [data], r2, 8", "a register that `xweights` wrote"},
      std::pair{"hdim 64\ncgrams.u8 c0, [data + 1000], 1, r2, 1", "a dimension of 100, not 64"},
      std::pair{"hitems r2, [data], 100000", "data"},
      std::pair{"xweights.b1 r2, [data], 5, 1\nxproject.u8 c0, [data + 1000], r2, 2",
                "4 has more than 2 bits"});
  CHECK_THROWS_WITH(execute(kItems + line), ContainsSubstring(cause));
}

}  // namespace
}  // namespace hdcsim::test
