// Functions of one element at a time.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <span>
#include <vector>

namespace hdcsim::reference {

// For kernels that take floats or i32, which wraps where C++ leaves it undefined.
template <std::floating_point T>
T plus(T a, T b) {
  return a + b;
}
template <std::floating_point T>
T times(T a, T b) {
  return a * b;
}
inline std::int32_t plus(std::int32_t a, std::int32_t b) {
  return static_cast<std::int32_t>(static_cast<std::uint32_t>(a) + static_cast<std::uint32_t>(b));
}
inline std::int32_t times(std::int32_t a, std::int32_t b) {
  return static_cast<std::int32_t>(static_cast<std::uint32_t>(a) * static_cast<std::uint32_t>(b));
}

template <class T>
void relu(std::vector<T>& values) {
  for (T& x : values) x = x > 0 ? x : 0;
}

/// Horner's rule from 0, with the highest power first and two roundings a step.
template <class T>
void polynomial(std::vector<T>& values, std::span<const T> coefficients) {
  constexpr std::size_t kChunk = 512;  // so that the inner loop runs along the elements
  for (std::size_t first = 0; first < values.size(); first += kChunk) {
    const std::size_t count = std::min(kChunk, values.size() - first);
    std::array<T, kChunk> results{};
    T* x = &values[first];
    for (const T c : coefficients) {
      for (std::size_t i = 0; i < count; ++i) results[i] = plus(times(x[i], results[i]), c);
    }
    std::copy_n(results.begin(), count, x);
  }
}

template <class Byte>
std::vector<float> dropout(std::span<const float> x, std::span<const Byte> mask, float scale) {
  std::vector<float> y(x.size());
  for (std::size_t i = 0; i < y.size(); ++i) y[i] = x[i] * scale;
  for (std::size_t i = 0; i < y.size(); ++i) y[i] = mask[i] > 0 ? 0 : y[i];
  return y;
}

}  // namespace hdcsim::reference
