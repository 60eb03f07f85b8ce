// The arithmetic of a tile multiply.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "isa/execution/host_cpu.hpp"
#include "isa/execution/tile_registers.hpp"
#include "isa/numbers/formats.hpp"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace hdcsim {
namespace {

float step(float x, float y, float z) { return std::fma(x, y, z); }
double step(double x, double y, double z) { return std::fma(x, y, z); }
std::int32_t step(std::uint32_t x, std::uint32_t y, std::int32_t z) {
  return static_cast<std::int32_t>(x * y + static_cast<std::uint32_t>(z));
}
std::int32_t step(std::int32_t x, std::int32_t y, std::int32_t z) {
  return step(static_cast<std::uint32_t>(x), static_cast<std::uint32_t>(y), z);
}

/// Columns from `first_column` on.
template <class T>
void multiply(T* z, const T* x, const T* y, TileShape shape, std::size_t first_column) {
  const std::size_t n = shape.n;
  for (std::size_t i = 0; i < shape.m; ++i, z += n) {
    for (std::size_t k = 0; k < shape.k; ++k) {
      const T a = x[i * shape.k + k];
      for (std::size_t j = first_column; j < n; ++j) z[j] = step(a, y[k * n + j], z[j]);
    }
  }
}

#if defined(__x86_64__)
// A 256-bit host register of each type of sum. Integers are unsigned there, so that they wrap.
using Words = std::uint32_t __attribute__((vector_size(32)));

// clang-format off
[[HDCSIM_AVX2]] __m256 load(const float* from) { return _mm256_loadu_ps(from); }
[[HDCSIM_AVX2]] __m256d load(const double* from) { return _mm256_loadu_pd(from); }
[[HDCSIM_AVX2]] Words load(const std::int32_t* from) { return Words(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(from))); }
[[HDCSIM_AVX2]] __m256 step(float x, __m256 y, __m256 z) { return _mm256_fmadd_ps(_mm256_set1_ps(x), y, z); }
[[HDCSIM_AVX2]] __m256d step(double x, __m256d y, __m256d z) { return _mm256_fmadd_pd(_mm256_set1_pd(x), y, z); }
[[HDCSIM_AVX2]] Words step(std::int32_t x, Words y, Words z) { return static_cast<std::uint32_t>(x) * y + z; }
// clang-format on

template <class T>
constexpr std::size_t kLanes = 32 / sizeof(T);

/// Keeps `Rows` x 2 host registers of sums for the whole of k.
template <std::size_t Rows, class T>
[[HDCSIM_AVX2]] void multiply_block(T* z, const T* x, const T* y, TileShape shape) {
  const std::size_t n = shape.n;
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): std::array drops the alignment
  decltype(load(z)) sums[Rows][2];
#pragma GCC unroll 6
  for (std::size_t i = 0; i < Rows; ++i) {
    sums[i][0] = load(z + i * n);
    sums[i][1] = load(z + i * n + kLanes<T>);
  }
  for (std::size_t k = 0; k < shape.k; ++k) {
    const auto left = load(y + k * n);
    const auto right = load(y + k * n + kLanes<T>);
#pragma GCC unroll 6
    for (std::size_t i = 0; i < Rows; ++i) {
      sums[i][0] = step(x[i * shape.k + k], left, sums[i][0]);
      sums[i][1] = step(x[i * shape.k + k], right, sums[i][1]);
    }
  }
#pragma GCC unroll 6
  for (std::size_t i = 0; i < Rows; ++i) {
    const auto left = sums[i][0];
    const auto right = sums[i][1];
    std::memcpy(z + i * n, &left, sizeof left);
    std::memcpy(z + i * n + kLanes<T>, &right, sizeof right);
  }
}

/// With k = 1 no sum is used twice, so it is the row of y that stays in registers.
template <class T>
[[HDCSIM_AVX2]] void add_outer_product(T* z, const T* x, const T* y, TileShape shape) {
  const auto left = load(y);
  const auto right = load(y + kLanes<T>);
#pragma GCC unroll 4
  for (std::size_t i = 0; i < shape.m; ++i, z += shape.n) {
    const auto new_left = step(x[i], left, load(z));
    const auto new_right = step(x[i], right, load(z + kLanes<T>));
    std::memcpy(z, &new_left, sizeof left);
    std::memcpy(z + kLanes<T>, &new_right, sizeof right);
  }
}

/// Two host registers' worth of columns. Six rows of sums are as many as the registers hold.
template <class T>
[[gnu::noinline]] void multiply_strip(T* z, const T* x, const T* y, TileShape shape) {
  std::size_t i = 0;
  for (; i + 6 <= shape.m; i += 6) multiply_block<6>(z + i * shape.n, x + i * shape.k, y, shape);
  for (; i + 2 <= shape.m; i += 2) multiply_block<2>(z + i * shape.n, x + i * shape.k, y, shape);
  if (i < shape.m) multiply_block<1>(z + i * shape.n, x + i * shape.k, y, shape);
}
#endif

template <class T>
[[gnu::noinline]] void multiply_in_strips(T* z, const T* x, const T* y, TileShape shape) {
  std::size_t column = 0;
#if defined(__x86_64__)
  for (; kUseAvx2 && column + 2 * kLanes<T> <= shape.n; column += 2 * kLanes<T>) {
    (shape.k == 1 ? add_outer_product<T> : multiply_strip<T>)(z + column, x, y + column, shape);
  }
#endif
  if (column < shape.n) call_fastest<multiply<T>>(z, x, y, shape, column);
}

template <class T>
void multiply_fastest(T* z, const T* x, const T* y, TileShape shape) {
#if defined(__x86_64__)
  if (shape.k == 1 && shape.n == 2 * kLanes<T> && kUseAvx2)
    return add_outer_product(z, x, y, shape);
#endif
  multiply_in_strips(z, x, y, shape);
}

[[gnu::noinline]] void multiply_bits(Tile& z, const Tile& x, const Tile& y) {
  const std::size_t words = words_for(x.columns);
  for (std::size_t i = 0; i < z.rows; ++i) {
    for (std::size_t j = 0; j < z.columns; ++j) {
      const auto differing = static_cast<std::uint32_t>(
          hamming_distance({&x.bits[i * words], words}, {&y.bits[j * words], words}));
      z.integers[i * z.columns + j] =
          step(x.columns - differing, 1U, z.integers[i * z.columns + j]);
    }
  }
}

[[gnu::noinline]] void multiply_halves(Tile& z, const Tile& x, const Tile& y, TileShape shape) {
  multiply_fastest(z.floats.data(), x.floats.data(), y.floats.data(), shape);
  for (float& sum : z.floats) sum = static_cast<float>(decode(z.type, encode(z.type, sum)));
}

}  // namespace

void multiply_accumulate(Tile& z, const Tile& x, const Tile& y) {
  const TileShape shape{z.rows, z.columns, x.columns};
  if (z.type == Type::f32) {
    multiply_fastest(z.floats.data(), x.floats.data(), y.floats.data(), shape);
  } else if (z.type == Type::f16) {
    multiply_halves(z, x, y, shape);
  } else if (z.type == Type::f64) {
    multiply_fastest(z.doubles.data(), x.doubles.data(), y.doubles.data(), shape);
  } else if (x.held == Tile::Held::bits) {
    multiply_bits(z, x, y);
  } else {
    multiply_fastest(z.integers.data(), x.integers.data(), y.integers.data(), shape);
  }
}

}  // namespace hdcsim
