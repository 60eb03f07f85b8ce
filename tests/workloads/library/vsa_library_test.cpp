// The vector-symbolic macros against their definitions. The reference kernels follow the macros'
// order of operations, so they could not show a mistake in the mathematics.
#include <cmath>
#include <numbers>

#include <fmt/core.h>

#include "tests/support/catch.hpp"
#include "tests/support/programs.hpp"

namespace hdcsim::test {
namespace {

constexpr std::size_t kSlot = 1 << 16;

/// The program may use the vectors `a` to `e` and `scratch`, and the register `stream`.
Outcome with_libraries(const std::string& text) {
  std::string program = R"(
      .const seed = 7
      .include "convolution.s"
      .include "integer.s"
      .include "segments.s"
      .include "stochastic.s"
      .scalar stream
      tenable
  )";
  std::size_t slot = 0;
  for (const char* name : {"a", "b", "c", "d", "e", "scratch"})
    program += fmt::format(".const {} = data + {}\n", name, kSlot * slot++);
  return execute(program + text);
}

template <class T = float>
std::vector<T> vector_of(const Outcome& outcome, char name, std::size_t size) {
  return outcome.read<T>(size, (name - 'a') * kSlot);
}

}  // namespace

TEST_CASE("block convolution and correlation follow their definitions", "[vsa]") {
  const std::size_t length = GENERATE(1, 7, 24, 256, 528);
  const Outcome outcome = with_libraries(fmt::format(R"(
      real_random a, 0, 2 * {0}, {0}
      real_random b, 1, 2 * {0}, {0}
      block_convolve c, a, b, 2, {0}, scratch
      real_add d, a, 2 * {0}
      block_correlate d, d, b, 2, {0}, scratch)",
                                                     length));
  const auto get = [&](char name) { return vector_of(outcome, name, 2 * length); };
  const std::array vectors{get('a'), get('b'), get('c'), get('d')};
  const auto& [a, b, c, d] = vectors;
  double worst = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const std::size_t start = i - i % length;
    double convolution = 0;
    double correlation = 0;
    for (std::size_t j = 0; j < length; ++j) {
      convolution += a[start + j] * b[start + (i + length - j) % length];
      correlation += a[start + (i + j) % length] * b[start + j];
    }
    worst = std::max({worst, std::abs(c[i] - convolution), std::abs(d[i] - correlation)});
  }
  CHECK(c[0] != 0);
  CHECK(worst < 1e-5);
}

TEST_CASE("binding fractional powers adds their exponents", "[vsa]") {
  const char* powers = GENERATE(R"(
      block_power a, 3, 1000, 0.75
      block_power b, 3, 1000, -2.0
      block_power c, 3, 1000, -1.25
      block_convolve d, a, b, 1, 1000, scratch
      block_power b, 3, 1000, 0.25)",
                                R"(
      complex_power a, 3, 500, 0.75
      complex_power b, 3, 500, -2.0
      complex_power c, 3, 500, -1.25
      complex_multiply d, a, b, 500
      complex_power b, 3, 500, 0.25)");
  const Outcome outcome = with_libraries(std::string(powers) + R"(
      real_cosine r1, c, d, 1000
      store.f32 [e], r1
      real_cosine r1, a, b, 1000
      store.f32 [e + 4], r1
      real_cosine r1, a, c, 1000
      store.f32 [e + 8], r1)");
  const std::vector<float> cosines = vector_of(outcome, 'e', 3);
  CHECK(cosines[0] > 0.9999);
  CHECK(std::abs(cosines[1] - 2 / std::numbers::pi) < 0.05);  // sinc(1 / 2)
  CHECK(std::abs(cosines[2]) < 0.12);                         // sinc(2)
}

TEST_CASE("the polynomial cosine is within a millionth", "[vsa]") {
  const Outcome outcome = with_libraries(R"(
      vlen 256
      viota.f32 v1, -1.0, 1.0 / 128
      cos_turns v2, v1
      vstore.f32 [a], v2)");
  double turns = -1;
  for (const float cosine : vector_of(outcome, 'a', 256)) {
    REQUIRE(std::abs(cosine - std::cos(2 * std::numbers::pi * turns)) < 1e-6);
    turns += 1.0 / 128;
  }
}

TEST_CASE("a cosine ignores length, and is 0 with an empty vector", "[vsa]") {
  const Outcome outcome = with_libraries(R"(
      real_random a, 0, 300, 300
      real_add b, a, 300, -4.0
      real_cosine r1, a, b, 300
      real_cosine r2, a, c, 300
      bipolar_random c0, 0
      cmerge c1, c0, 3
      integer_cosine r3, c0, c1
      integer_cosine r4, c0, c2
      store.f32 [e], r1
      store.f32 [e + 4], r2
      store.f32 [e + 8], r3
      store.f32 [e + 12], r4)");
  CHECK(vector_of(outcome, 'e', 4) == std::vector<float>{-1, 0, 1, 0});
}

TEST_CASE("segments add and subtract modulo their length", "[vsa]") {
  const int modulus = GENERATE(2, 7, 16384);
  const Outcome outcome = with_libraries(fmt::format(R"(
      segment_random a, 0, 300, {0}
      segment_random b, 1, 300, {0}
      segment_add c, a, b, 300, {0}
      segment_subtract d, c, b, 300, {0})",
                                                     modulus));
  const auto get = [&](char name) { return vector_of<std::uint16_t>(outcome, name, 300); };
  std::vector<std::uint16_t> sums = get('b');
  std::ranges::transform(get('a'), sums, sums.begin(), [&](int a, int b) {
    return static_cast<std::uint16_t>((a + b) % modulus);
  });
  CHECK(get('a') != get('b'));
  CHECK(get('c') == sums);
  CHECK(get('d') == get('a'));
}

TEST_CASE("thinning follows the heavier vote, and shares out ties", "[vsa]") {
  const auto kept = [](int weight) {
    return vector_of<int>(with_libraries(fmt::format(R"(
        segment_random a, 0, 1000, 50       ; b is all zeros, which must win no more ties for that
        segment_vote scratch, a, 1000, {}
        segment_vote scratch, b, 1000, 2
        segment_thin c, scratch, 9, 1000, 50
        segment_overlap r1, a, c, 1000
        store.i32 [e], r1)",
                                                     weight)),
                          'e', 1)[0];
  };
  CHECK(kept(3) == 1000);
  CHECK(std::abs(kept(2) - 510) < 60);
  CHECK(kept(1) < 50);
}

TEST_CASE("the mean of two angles goes the short way round", "[vsa]") {
  const Outcome outcome = with_libraries(R"(
      store.u16 [a], 15
      store.u16 [a + 2], 3
      segment_mean b, a, 2, 1, 16)");
  CHECK(vector_of<std::uint16_t>(outcome, 'b', 1)[0] == 1);
}

TEST_CASE("random selection gives a weighted mean, and a large quotient is clamped", "[vsa]") {
  const Outcome outcome = with_libraries(R"(
      hdim 100000
      hrand h0, seed, 99
      stochastic_encode h1, 0.8, h0, stream
      stochastic_encode h2, -0.4, h0, stream
      stochastic_select h3, h1, h2, 49152, stream
      hdot r1, h3, h0
      store.i32 [e], r1
      stochastic_divide h3, h1, h2, h0, 17, stream
      hdot r1, h3, h0
      store.i32 [e + 4], r1)");
  const std::vector<int> decoded = vector_of<int>(outcome, 'e', 2);
  CHECK(std::abs(decoded[0] - 50000) < 1200);
  CHECK(decoded[1] < -99900);
}

}  // namespace hdcsim::test
