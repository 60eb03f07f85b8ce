#include "workloads/shipped/attention/reference.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <numbers>

#include "workloads/reference/gemm.hpp"
#include "workloads/reference/native.hpp"
#include "workloads/reference/reduce.hpp"

namespace hdcsim::reference {
namespace {

/// For x <= 0; 0 from -126.5 down.
[[gnu::always_inline]] inline float power_of_two(float x) {
  constexpr std::array<float, 6> kTaylor{1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1, 1};
  x = x < -127 ? -127 : x;
  const float whole = std::nearbyint(x);
  const float rest = (x - whole) * std::numbers::ln2_v<float>;
  float series = 1.0F / 720;
  for (const float term : kTaylor) series = std::fma(series, rest, term);
  // Adding 2^23 puts a whole number in the low bits, with no cast that NaN would make undefined.
  return series * std::bit_cast<float>(std::bit_cast<std::uint32_t>(whole + (0x1p23F + 127)) << 23);
}

/// The total is the sum, in order, of a halving tree over each 128 elements.
[[HDCSIM_NATIVE]] void softmax(float* row, std::size_t count, float factor) {
  constexpr std::size_t kChunk = 128;
  const float largest = *std::max_element(row, row + count);
  for (std::size_t i = 0; i < count; ++i) row[i] = power_of_two((row[i] - largest) * factor);
  float total = 0;
  for (std::size_t first = 0; first < count; first += kChunk) {
    std::array<float, kChunk> chunk{};
    const std::size_t size = std::min(kChunk, count - first);
    std::copy_n(row + first, size, chunk.begin());
    halve(chunk.data(), size, 1, std::plus{});
    total += chunk[0];
  }
  const float inverse = 1 / total;
  for (std::size_t i = 0; i < count; ++i) row[i] *= inverse;
}

}  // namespace

Attention attention(std::span<const float> q, std::span<const float> k, std::span<const float> v,
                    AttentionShape shape, bool causal) {
  const auto [queries, keys, dim, value_dim] = shape;
  const auto factor =
      static_cast<float>(1 / (std::numbers::ln2 * std::sqrt(static_cast<double>(dim))));
  std::vector<float> weights = gemm(q, transposed(k, keys, dim), {queries, keys, dim});
  for (std::size_t query = 0; query < queries; ++query) {
    float* row = &weights[query * keys];
    const std::size_t seen = causal ? std::min(query + 1, keys) : keys;
    softmax(row, seen, factor);
    std::fill(row + seen, row + keys, 0.0F);
  }
  std::vector<float> output = gemm(weights, v, {queries, value_dim, keys});
  return {std::move(weights), std::move(output)};
}

}  // namespace hdcsim::reference
