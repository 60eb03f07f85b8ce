// What is known of an integer before the program runs.
#pragma once

#include <cstdint>

#include "isa/numbers/type.hpp"

namespace hdcsim::tensor {

__extension__ using Wide = __int128;

/// The values least, least + step, ... most. So +-1 has a step of 2, and a sum of an odd number of
/// those is known never to be 0. A constant has a step of 0.
struct Range {
  std::int64_t least = INT64_MIN;
  std::int64_t most = INT64_MAX;
  std::int64_t step = 1;

  /// Any integer, if these do not fit in 64 bits: arithmetic wraps there.
  static Range between(Wide least, Wide most, Wide step = 1);
  static Range of(Type type);

  [[nodiscard]] bool known() const { return least != INT64_MIN || most != INT64_MAX; }
  [[nodiscard]] bool within(std::int64_t low, std::int64_t high) const {
    return low <= least && most <= high;
  }
  [[nodiscard]] bool has(std::int64_t value) const;
  /// Whether the type holds each value exactly. It may be a float type.
  [[nodiscard]] bool fits(Type type) const;
  /// The narrowest signed integer type that fits.
  [[nodiscard]] Type narrowest() const;
  [[nodiscard]] Wide magnitude() const;
  /// How many values there are.
  [[nodiscard]] Wide levels() const { return step == 0 ? 1 : (Wide{most} - least) / step + 1; }

  Range operator+(const Range& other) const;
  Range operator*(const Range& other) const;
  /// The values of either.
  Range operator|(const Range& other) const;
  /// Of a sum of `count` such values.
  [[nodiscard]] Range summed(const Range& count) const;
};

}  // namespace hdcsim::tensor
