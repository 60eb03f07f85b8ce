// Hypervector and counter instructions against one-element-at-a-time definitions.
#include <algorithm>
#include <numeric>

#include <fmt/core.h>

#include "tests/support/catch.hpp"
#include "tests/support/programs.hpp"

namespace hdcsim::test {
namespace {

using Elements = std::vector<int>;

struct Vectors {
  std::int64_t dimension;

  [[nodiscard]] std::string start() const {
    return fmt::format("hdim {}\nhrand h1, 7, 1\nhrand h2, 7, 2\nhrand h3, 7, 3\n", dimension);
  }

  /// h0 after the text, whose stored tail bits must be 0.
  [[nodiscard]] Elements after(const std::string& text) const {
    const auto words =
        execute(start() + text + "\nhstore [data], h0").read<std::uint64_t>((dimension + 63) / 64);
    if (dimension % 64 != 0) REQUIRE(words.back() >> dimension % 64 == 0);
    return make([&](std::int64_t i) { return words[i / 64] >> i % 64 & 1; });
  }

  [[nodiscard]] Elements counters_after(const std::string& text) const {
    return execute(start() + text + "\ncstore [data], c0").read<int>(dimension);
  }

  template <class Rule>
  [[nodiscard]] Elements make(Rule rule) const {
    Elements elements(dimension);
    for (std::int64_t i = 0; i < dimension; ++i) elements[i] = static_cast<int>(rule(i));
    return elements;
  }
};

std::int64_t sum(const Elements& elements) {
  return std::accumulate(elements.begin(), elements.end(), std::int64_t{0});
}

TEST_CASE("binary operations are right at awkward dimensions", "[hypervector]") {
  const Vectors v{GENERATE(1, 63, 64, 65, 9973, 10000)};
  const std::int64_t d = v.dimension;
  const Elements a = v.after("hmov h0, h1");
  const Elements b = v.after("hmov h0, h2");
  const Elements c = v.after("hmov h0, h3");
  CHECK((v.after("hmov h0, h2\nhbind h0, h1, h0") == v.after("hbind h0, h1, h2")));
  CHECK((v.after("hbind h0, h1, h2") == v.make([&](auto i) { return a[i] ^ b[i]; })));
  CHECK((v.after("hand h0, h1, h2\nhor h0, h0, h3") ==
         v.make([&](auto i) { return (a[i] & b[i]) | c[i]; })));
  CHECK((v.after("hnot h0, h1") == v.make([&](auto i) { return 1 - a[i]; })));
  CHECK((v.after("hmajority h0, h1, h2, h3") ==
         v.make([&](auto i) { return a[i] + b[i] + c[i] > 1; })));
  CHECK((v.after("hchoose h0, h1, h2, h3") ==
         v.make([&](auto i) { return a[i] != 0 ? b[i] : c[i]; })));
  CHECK((v.after("hrange h0, 3, 70") == v.make([&](auto i) { return i >= 3 && i < 70; })));
  CHECK(sum(v.after("vlen 200\nvmov.i64 v0, -1\nvstore.i64 [data], v0\nhload h0, [data]")) == d);
  for (const std::int64_t amount : {std::int64_t{0}, std::int64_t{1}, std::int64_t{64},
                                    std::int64_t{-1}, d, d / 2, 3 * d + 65}) {
    INFO("dimension " << d << ", amount " << amount);
    CHECK((v.after(fmt::format("hmov h0, h1\nhrotate h0, h0, {}", amount)) ==
           v.make([&](auto i) { return a[((i - amount) % d + d) % d]; })));
  }
  const Elements permuted = v.after("hpermute h0, h1, 5");
  CHECK(sum(permuted) == sum(a));
  CHECK((d == 1 || permuted != a));
  CHECK((v.after("hpermute h0, h1, 5\nhunpermute h0, h0, 5") == a));

  const std::int64_t apart = sum(v.make([&](auto i) { return a[i] ^ b[i]; }));
  CHECK(result_of(v.start() + "hcount r1, h1") == sum(a));
  CHECK(result_of(v.start() + "hhamming r1, h1, h2") == apart);
  CHECK(result_of(v.start() + "hdot r1, h1, h2") == d - 2 * apart);
}

TEST_CASE("counters are right at awkward dimensions", "[hypervector]") {
  const Vectors v{GENERATE(1, 63, 65, 9973)};
  const Elements a = v.after("hmov h0, h1");
  const Elements b = v.after("hmov h0, h2");
  const std::string bundle =
      "loop 37\ncadd c0, h1\nendloop\nloop 30\ncsub c0, h2\nendloop\ncsub c0, h2, 7\n";
  const Elements sums = v.make([&](auto i) { return 74 * (a[i] - b[i]); });
  CHECK((v.counters_after(bundle) == sums));
  CHECK((v.counters_after(bundle + "cmerge c1, c0, 3\ncmerge c0, c1, -1\ncbind c0, h1") ==
         v.make([&](auto i) { return sums[i] * (a[i] != 0 ? 2 : -2); })));
  CHECK((v.counters_after(bundle + "cstore.i8 [data], c0\ncload.i8 c0, [data]") == sums));
  CHECK(
      (v.counters_after(bundle + "catom.add [data], c0\ncatom.add [data], c0\ncload c0, [data]") ==
       v.make([&](auto i) { return 2 * sums[i]; })));
  const Elements ties = v.after("hmov h0, h3");
  CHECK((v.after(bundle + "cthreshold h0, c0, h3") ==
         v.make([&](auto i) { return sums[i] == 0 ? ties[i] : a[i]; })));
  CHECK(result_of(v.start() + bundle + "cdot r1, c0, h1") ==
        sum(v.make([&](auto i) { return sums[i] * (2 * a[i] - 1); })));
  CHECK(result_of(v.start() + bundle + "cdot.counters r1, c0, c0") ==
        sum(v.make([&](auto i) { return sums[i] * sums[i]; })));
}

TEST_CASE("narrow counters saturate, and that is counted", "[hypervector]") {
  const Outcome outcome = execute(
      "hdim 2\nhrange h0, 0, 1\nczero.i16 c0\nloop 40000\ncadd c0, h0\nendloop\ncsub c0, "
      "h0\ncstore [data], c0");
  CHECK(outcome.read<int>(2) == Elements{32766, -32767});
  CHECK(outcome.saturations == (40000 - 32767) + (40000 - 32768));
  CHECK(result_of("czero.i8 c0\nvlen 2\nviota.i32 v0, 5, 500\ncset c0, v0, 7\ncget v1, c0, "
                  "8\nvget.i32 r1, v1, 0") == 127);
}

TEST_CASE("a search takes the lowest of equally near candidates", "[hypervector]") {
  const std::string stored =
      "hdim 64\nstore.i64 [data], 0xFF\nstore.i64 [data + 8], 3\nstore.i64 [data + 16], 5\n";
  CHECK(result_of(stored + "hsearch r1, _, h0, [data], 3") == 1);
  CHECK(result_of(stored + "hsearch _, r1, h0, [data], 3") == 2);
}

TEST_CASE("biased random bits follow their chance", "[hypervector]") {
  const auto ones = [](int chance) {
    return result_of(fmt::format("hdim 65000\nhrand.biased h0, 1, 2, {}\nhcount r1, h0", chance));
  };
  CHECK(ones(0) == 0);
  CHECK(ones(65536) == 65000);
  CHECK(std::abs(ones(16384) - 16250) < 500);
}

}  // namespace
}  // namespace hdcsim::test
