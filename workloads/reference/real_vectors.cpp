#include "workloads/reference/real_vectors.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "workloads/reference/native.hpp"

namespace hdcsim::reference {
namespace {

constexpr std::size_t kLanes = 256;
constexpr std::size_t kWidest = 16;

float draw(Stream stream, Word position) {
  return static_cast<std::int16_t>(stream.word(position));
}

[[gnu::always_inline]] inline float cos_turns(float turns) {
  const float x = 0.25F - std::abs(turns - std::rint(turns));
  const float square = x * x;
  float sum = std::fma(square, -15.0946426F, 42.0586939F);
  sum = std::fma(sum, square, -76.7058598F);
  sum = std::fma(sum, square, 81.6052493F);
  sum = std::fma(sum, square, -41.3417022F);
  return std::fma(sum, square, 6.28318531F) * x;
}

[[HDCSIM_NATIVE]] void accumulate(float* __restrict sum, const float* __restrict vector,
                                  float weight, std::size_t size) {
  for (std::size_t i = 0; i < size; ++i) sum[i] = std::fma(vector[i], weight, sum[i]);
}

[[HDCSIM_NATIVE]] float lane_dot(const float* a, const float* b, std::size_t size) {
  std::array<float, kLanes> lanes{};
  for (std::size_t first = 0; first < size; first += kLanes) {
    const std::size_t count = std::min(kLanes, size - first);
    for (std::size_t i = 0; i < count; ++i)
      lanes[i] = std::fma(a[first + i], b[first + i], lanes[i]);
  }
  for (std::size_t left = std::min(kLanes, size); left > 1; left = (left + 1) / 2) {
    for (std::size_t i = 0; i < left / 2; ++i) lanes[i] += lanes[i + (left + 1) / 2];
  }
  return lanes[0];
}

/// out[first + q] = the sum over j of a[first + j] b[q - j], for `width` values of q at a time.
/// `a` holds the block twice, and `b` points at the second of two copies with padding behind.
[[HDCSIM_NATIVE]] void convolve_block(float* out, const float* a, const float* b,
                                      std::size_t length) {
  const std::size_t width = std::min(kWidest, length & (~length + 1));
  for (std::size_t first = 0; first < length; first += width) {
    std::array<float, kWidest> sums{};
    for (std::size_t j = 0; j < length; ++j) {
      const float factor = a[first + j];
      const float* window = b - j;
#pragma GCC unroll 1  // or g++ unrolls it before it can be vectorised
      for (std::size_t q = 0; q < kWidest; ++q) sums[q] = std::fma(factor, window[q], sums[q]);
    }
    std::copy_n(sums.begin(), width, out + first);
  }
}

Reals circular_product(RealView a, RealView b, std::size_t length, bool reverse_b) {
  Reals result(a.size());
  Reals twice_a(2 * length);
  Reals twice_b(2 * length + kWidest);
  for (std::size_t start = 0; start < a.size(); start += length) {
    for (const std::size_t copy : {std::size_t{0}, length}) {
      std::copy_n(&a[start], length, &twice_a[copy]);
      std::copy_n(&b[start], length, &twice_b[copy]);
      if (reverse_b) std::reverse(&twice_b[copy + 1], &twice_b[copy + length]);
    }
    convolve_block(&result[start], twice_a.data(), &twice_b[length], length);
  }
  return result;
}

[[HDCSIM_NATIVE]] void add_wave(float* block, std::int32_t length, float slope, float phase) {
  for (std::int32_t i = 0; i < length; ++i)
    block[i] += cos_turns(std::fma(static_cast<float>(i), slope, phase));
}

[[HDCSIM_NATIVE]] void to_phasors(float* __restrict real, float* __restrict imaginary,
                                  std::size_t size) {
  for (std::size_t i = 0; i < size; ++i) {
    imaginary[i] = cos_turns(real[i] - 0.25F);
    real[i] = cos_turns(real[i]);
  }
}

[[HDCSIM_NATIVE]] void multiply_complex(float* __restrict out, const float* a, const float* b,
                                        std::size_t size, float sign) {
  for (std::size_t i = 0; i < size; ++i) {
    const float b_imaginary = sign * b[size + i];
    out[i] = a[i] * b[i] - a[size + i] * b_imaginary;
    out[size + i] = std::fma(a[size + i], b[i], a[i] * b_imaginary);
  }
}

}  // namespace

Reals random_reals(Stream stream, std::size_t size, std::size_t spread) {
  const auto scale = static_cast<float>(std::sqrt(3.0 / static_cast<double>(spread)) / 32768);
  Reals vector(size);
  for (std::size_t i = 0; i < size; ++i) vector[i] = draw(stream, i) * scale;
  return vector;
}

void add_scaled(std::span<float> sum, RealView vector, float weight) {
  accumulate(sum.data(), vector.data(), weight, sum.size());
}

Reals weighted_sum(RealView weights, RealView table) {
  Reals sum(table.size() / weights.size());
  for (std::size_t i = 0; i < weights.size(); ++i)
    add_scaled(sum, table.subspan(i * sum.size()), weights[i]);
  return sum;
}

float dot(RealView a, RealView b) { return lane_dot(a.data(), b.data(), a.size()); }

float cosine(float product, float square_a, float square_b) {
  const float lengths = std::sqrt(square_a * square_b);
  return lengths > 0 ? product / lengths : 0;
}

float cosine(RealView a, RealView b) { return cosine(dot(a, b), dot(a, a), dot(b, b)); }

Reals random_phasors(Stream stream, std::size_t size) {
  Reals vector(2 * size);
  for (std::size_t i = 0; i < size; ++i) vector[i] = draw(stream, i) / 65536;
  to_phasors(vector.data(), &vector[size], size);
  return vector;
}

Reals complex_product(RealView a, RealView b, bool conjugate) {
  Reals result(a.size());
  multiply_complex(result.data(), a.data(), b.data(), a.size() / 2, conjugate ? -1 : 1);
  return result;
}

Reals convolved(RealView a, RealView b, std::size_t length) {
  return circular_product(a, b, length, false);
}

Reals correlated(RealView a, RealView b, std::size_t length) {
  return circular_product(a, b, length, true);
}

void fractional_power(std::span<float> block, Stream stream, float exponent) {
  const auto length = static_cast<std::int32_t>(block.size());
  std::ranges::fill(block, 0);
  for (std::int32_t wave = 1; 2 * wave < length; ++wave) {
    add_wave(block.data(), length, static_cast<float>(wave) / static_cast<float>(length),
             draw(stream, wave) / 65536 * exponent);
  }
  const auto scale = static_cast<float>(2.0 / length);
  for (float& element : block) element *= scale;
}

float integer_cosine(std::span<const std::int32_t> a, std::span<const std::int32_t> b) {
  const auto exact = [](auto x, auto y) { return static_cast<float>(dot_product(x, y)); };
  return cosine(exact(a, b), exact(a, a), exact(b, b));
}

}  // namespace hdcsim::reference
