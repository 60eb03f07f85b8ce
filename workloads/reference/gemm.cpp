// The usual shape of a fast GEMM: panels of B packed to stay in the cache, and a block of sums
// held in vector registers while a panel goes by.
#include "workloads/reference/gemm.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "workloads/reference/elementwise.hpp"
#include "workloads/reference/native.hpp"

namespace hdcsim::reference {
namespace {

constexpr std::size_t kRows = 6;
template <class T>
constexpr std::size_t kColumns = 64 / sizeof(T);  // two 256-bit registers
constexpr std::size_t kPanelDepth = 256;
constexpr std::size_t kPanelWidth = 256;

template <class T>
using Block = std::array<std::array<T, kColumns<T>>, kRows>;

template <bool Fused, class T>
[[gnu::always_inline]] inline void add_products(Block<T>& block,
                                                const std::array<const T*, kRows>& a, const T* b,
                                                std::size_t depth) {
  Block<T> sums = block;
  for (std::size_t k = 0; k < depth; ++k, b += kColumns<T>) {
#pragma GCC unroll 6
    for (std::size_t i = 0; i < kRows; ++i) {
      const T x = a[i][k];
      // Unrolled too early, this loop would not be vectorised.
#pragma GCC unroll 2
      for (std::size_t j = 0; j < kColumns<T>; ++j) {
        if constexpr (Fused) {
          sums[i][j] = std::fma(x, b[j], sums[i][j]);
        } else {
          sums[i][j] = plus(sums[i][j], times(x, b[j]));
        }
      }
    }
  }
  block = sums;
}

/// C += A B over one panel, which is `part.k` x `part.n` and starts at `b`.
template <bool Fused, class T>
[[gnu::always_inline]] inline void add_panel(T* c, const T* a, const T* b, GemmShape whole,
                                             GemmShape part, T* packed) {
  for (std::size_t k = 0; k < part.k; ++k) {
    for (std::size_t j = 0; j < part.n; j += kColumns<T>) {
      std::copy_n(b + k * whole.n + j, std::min(kColumns<T>, part.n - j),
                  packed + j * part.k + k * kColumns<T>);
    }
  }
  for (std::size_t row = 0; row < whole.m; row += kRows) {
    const std::size_t height = std::min(kRows, whole.m - row);
    std::array<const T*, kRows> rows{};  // past the bottom, the last row again
    for (std::size_t i = 0; i < kRows; ++i) rows[i] = a + (row + std::min(i, height - 1)) * whole.k;
    for (std::size_t j = 0; j < part.n; j += kColumns<T>) {
      const std::size_t width = std::min(kColumns<T>, part.n - j);
      T* corner = c + row * whole.n + j;
      Block<T> block{};
      for (std::size_t i = 0; i < height; ++i)
        std::copy_n(corner + i * whole.n, width, block[i].data());
      add_products<Fused>(block, rows, packed + j * part.k, part.k);
      for (std::size_t i = 0; i < height; ++i)
        std::copy_n(block[i].data(), width, corner + i * whole.n);
    }
  }
}

template <bool Fused, class T>
[[gnu::always_inline]] inline std::vector<T> multiply(const T* a, const T* b, GemmShape shape) {
  std::vector<T> c(shape.m * shape.n);
  std::vector<T> packed(std::min(shape.k, kPanelDepth) * kPanelWidth);
  for (std::size_t j = 0; !c.empty() && j < shape.n; j += kPanelWidth) {
    for (std::size_t k = 0; k < shape.k; k += kPanelDepth) {
      add_panel<Fused>(
          &c[j], a + k, b + k * shape.n + j, shape,
          {shape.m, std::min(kPanelWidth, shape.n - j), std::min(kPanelDepth, shape.k - k)},
          packed.data());
    }
  }
  return c;
}

}  // namespace

[[HDCSIM_NATIVE]] std::vector<float> gemm(std::span<const float> a, std::span<const float> b,
                                          GemmShape shape, Rounding rounding) {
  return rounding == Rounding::fused ? multiply<true>(a.data(), b.data(), shape)
                                     : multiply<false>(a.data(), b.data(), shape);
}

[[HDCSIM_NATIVE]] std::vector<double> gemm(std::span<const double> a, std::span<const double> b,
                                           GemmShape shape, Rounding rounding) {
  return rounding == Rounding::fused ? multiply<true>(a.data(), b.data(), shape)
                                     : multiply<false>(a.data(), b.data(), shape);
}

[[HDCSIM_NATIVE]] std::vector<std::int32_t> gemm(std::span<const std::int32_t> a,
                                                 std::span<const std::int32_t> b, GemmShape shape,
                                                 Rounding /*rounding*/) {
  return multiply<false>(a.data(), b.data(), shape);
}

[[HDCSIM_NATIVE]] std::vector<std::int32_t> count_equal_bits(std::span<const std::uint8_t> a,
                                                             std::span<const std::uint8_t> b,
                                                             GemmShape shape) {
  const std::size_t words = (shape.k + 63) / 64;
  std::vector<std::uint64_t> rows(shape.m * words);
  std::vector<std::uint64_t> columns(shape.n * words);
  for (std::size_t k = 0; k < shape.k; ++k) {
    for (std::size_t i = 0; i < shape.m; ++i)
      rows[i * words + k / 64] |= std::uint64_t{a[i * shape.k + k]} << k % 64;
    for (std::size_t j = 0; j < shape.n; ++j)
      columns[j * words + k / 64] |= std::uint64_t{b[k * shape.n + j]} << k % 64;
  }
  std::vector<std::int32_t> c(shape.m * shape.n);
  for (std::size_t i = 0; i < shape.m; ++i) {
    for (std::size_t j = 0; j < shape.n; ++j) {
      std::size_t equal = shape.k;
      for (std::size_t w = 0; w < words; ++w)
        equal -= std::popcount(rows[i * words + w] ^ columns[j * words + w]);
      c[i * shape.n + j] = static_cast<std::int32_t>(equal);
    }
  }
  return c;
}

}  // namespace hdcsim::reference
