// The library's macros, where no shipped workload's reference holds them to account.
#include <algorithm>
#include <bit>
#include <numeric>

#include <fmt/core.h>

#include "tests/support/catch.hpp"
#include "tests/support/programs.hpp"

namespace hdcsim::test {
namespace {

std::string with_library(const std::string& body, int dimension = 1000) {
  return fmt::format(R"(
.const dim = {}
.const seed = 5
.include "encodings.s"
.include "search.s"
hdim dim
{})",
                     dimension, body);
}

std::int64_t distance(const std::string& code, int a, int b, int count) {
  return result_of(with_library(
      fmt::format("{0} h20, {1}, {3}\n mov r40, {2}\n {0} h21, r40, {3}\n hhamming r1, h20, h21",
                  code, a, b, count)));
}

TEST_CASE("a thermometer fills from no ones to all", "[hdc][library]") {
  CHECK(result_of(with_library("thermometer h20, 0, 11\n hcount r1, h20")) == 0);
  for (int step = 0; step < 11; ++step) CHECK(distance("thermometer", 0, step, 11) == 100 * step);
  CHECK(distance("thermometer", 7, 4, 11) == 300);
}

TEST_CASE("circular codes differ by their distance round the circle", "[hdc][library]") {
  for (int a = 0; a < 10; ++a) {
    for (int b = 0; b < a; ++b)
      CHECK(distance("circular", a, b, 10) == 100 * std::min(a - b, 10 - a + b));
  }
}

TEST_CASE("clean-up recalls a field from a record", "[hdc][library]") {
  // Three keys, then eight values. The record's second field holds value 6.
  CHECK(result_of(with_library(R"(
.const values = data + 3 * vector_bytes
make_items data, 11
store.u32 [data + 8192], 0x020604
mov r40, data + 8192
encode_record h20, r40, 3, data, 3, values
hload h21, [data + vector_bytes]
hbind h20, h20, h21
hload h21, [values + 6 * vector_bytes]
hhamming r41, h20, h21
clean_up h20, h20, values, 8
hhamming r42, h20, h21
cmp.gt r41, r41, 200
fma r1, r42, 2, r41)")) == 1);
}

TEST_CASE("top-k orders by distance, and then by row", "[hdc][library]") {
  constexpr std::size_t kRows = 300;
  constexpr std::size_t kResults = 4096;
  const std::size_t k = GENERATE(1, 5, 255);
  const Outcome outcome = execute(with_library(fmt::format(R"(
make_items data, {0}
hrand h20, seed, 17
top_k v40, h20, data, {0}, {1}
vstore.i64 [data + {2}], v40)",
                                                           kRows, k, kResults),
                                               64));
  const auto items = outcome.read<std::uint64_t>(kRows);
  std::vector<std::int64_t> rows(kRows);
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::sort(rows, {}, [&](std::int64_t row) {
    return std::pair(std::popcount(items[row] ^ items[17]), row);
  });
  rows.resize(k);
  CHECK(outcome.read<std::int64_t>(k, kResults) == rows);
}

TEST_CASE("a cosine ignores scale, and is 0 for an empty vector", "[hdc][library]") {
  const auto cosine = [](int flipped, int weight) {
    return std::bit_cast<double>(
        result_of(with_library(fmt::format("cadd c10, h20, 3\n hrange h20, 0, {}\n cadd c11, h20, "
                                           "{}\n cosine r40, c10, c11\n mov r1, r40",
                                           flipped, weight))));
  };
  CHECK(cosine(0, 7) == Catch::Approx(1));
  CHECK(cosine(250, 2) == Catch::Approx(0.5));
  CHECK(cosine(0, -1) == Catch::Approx(-1));
  CHECK(cosine(0, 0) == 0);
}

}  // namespace
}  // namespace hdcsim::test
