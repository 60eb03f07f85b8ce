// How each element type is stored, and the C++ type that its arithmetic is done in.
#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <limits>
#include <tuple>
#include <type_traits>

#include "isa/numbers/formats.hpp"

namespace hdcsim {

static_assert(std::endian::native == std::endian::little, "the ISA is little-endian");

// Copies of a size that the compiler knows are single moves; others are library calls.
inline void copy_element(void* to, const void* from, std::size_t bytes) {
  // clang-format off
  switch (bytes) {
    case 1:  std::memcpy(to, from, 1); break;
    case 2:  std::memcpy(to, from, 2); break;
    case 4:  std::memcpy(to, from, 4); break;
    default: std::memcpy(to, from, 8);
  }
  // clang-format on
}

/// An element of 1, 2, 4 or 8 bytes, zero-extended.
inline std::uint64_t read_bits(const std::byte* from, std::size_t bytes) {
  const auto read = [from](auto bits) -> std::uint64_t {
    std::memcpy(&bits, from, sizeof bits);
    return bits;
  };
  if (bytes == 4) return read(std::uint32_t{});
  if (bytes == 1) return read(std::uint8_t{});
  return bytes == 2 ? read(std::uint16_t{}) : read(std::uint64_t{});
}

/// An element as a scalar register holds it.
inline std::uint64_t read_extended(const std::byte* from, Type type) {
  return extend(type, read_bits(from, bytes_of(type)));
}

inline void write_bits(std::byte* to, std::uint64_t bits, std::size_t bytes) {
  copy_element(to, &bits, bytes);
}

/// A lane of an index vector, which is always i32.
inline std::int64_t read_index(const std::byte* indices, std::size_t lane) {
  return static_cast<std::int32_t>(read_bits(indices + lane * 4, 4));
}

template <Type T>
struct Element {
  static constexpr bool kHalf = T == Type::f16 || T == Type::bf16;

  using Stored =
      std::tuple_element_t<static_cast<std::size_t>(T),
                           std::tuple<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t,
                                      std::int32_t, std::uint32_t, std::int64_t, std::uint64_t,
                                      std::uint16_t, std::uint16_t, float, double>>;
  /// 16-bit floats compute in f32 and round the result.
  using Value = std::conditional_t<kHalf, float, Stored>;

  static Value read(const std::byte* from) {
    Stored stored;
    std::memcpy(&stored, from, sizeof stored);
    if constexpr (kHalf) {
      return static_cast<float>(decode(T, stored));
    } else {
      return stored;
    }
  }

  /// Processors disagree about the bits of a NaN, so every NaN result is made the same one.
  static void write(std::byte* to, Value value) {
    Stored stored;
    if constexpr (kHalf) {
      stored = static_cast<Stored>(encode(T, value));
    } else if constexpr (is_float(T)) {
      stored = std::isnan(value) ? std::numeric_limits<Stored>::quiet_NaN() : value;
    } else {
      stored = value;
    }
    std::memcpy(to, &stored, sizeof stored);
  }

  /// To and from a scalar register.
  static Value from_bits(std::uint64_t bits) { return read(reinterpret_cast<std::byte*>(&bits)); }
  static std::uint64_t to_bits(Value value) {
    std::uint64_t bits = 0;
    write(reinterpret_cast<std::byte*>(&bits), value);
    return extend(T, bits);
  }
};

}  // namespace hdcsim
