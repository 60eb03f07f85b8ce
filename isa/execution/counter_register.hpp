// A counter register: one saturating signed counter for each element of a hypervector.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "isa/execution/bits.hpp"
#include "isa/numbers/type.hpp"

namespace hdcsim {

class CounterRegister {
 public:
  /// Zeros, `bits` wide.
  void reset(std::uint32_t dimension, std::uint32_t bits);
  /// Takes the values and the width of `dimension` integers of `type` in memory.
  void load(std::uint32_t dimension, Type type, const std::byte* from);
  [[nodiscard]] std::uint32_t bits() const { return bits_; }

  /// Adds `weight`, whose magnitude is below 2^32, where `ones` has a 1 and subtracts it elsewhere.
  /// Returns how many saturated.
  std::uint64_t add(BitView ones, std::int64_t weight);

  /// Sets counter i to next(i, its value), saturating. Returns how many saturated.
  template <class Next>
  std::uint64_t update(Next next, std::size_t first = 0, std::size_t end = SIZE_MAX) {
    settle();
    end = std::min<std::size_t>(end, dimension_);
    const std::int64_t most = largest();
    std::uint64_t saturated = 0;
    std::int64_t bound = first == 0 && end == dimension_ ? 0 : bound_;
    for (std::size_t i = first; i < end; ++i) {
      const std::int64_t exact = next(i, std::int64_t{values_[i]});
      const std::int64_t kept = std::max(-most - 1, std::min(exact, most));
      saturated += kept != exact ? 1 : 0;
      bound = std::max(bound, kept < 0 ? -kept : kept);
      values_[i] = static_cast<std::int32_t>(kept);
    }
    bound_ = bound;
    return saturated;
  }

  [[nodiscard]] std::span<const std::int32_t> values();

  /// 1 where a counter is above 0, 0 where below, and the bit of `ties` where it is 0.
  void threshold(BitSpan out, BitView ties);

 private:
  [[nodiscard]] std::int64_t largest() const { return (std::int64_t{1} << (bits_ - 1)) - 1; }
  void vote(BitView ones, bool inverted);
  void settle();

  std::uint32_t dimension_ = 0;
  std::uint32_t bits_ = 32;
  AlignedVector<std::int32_t> values_;  ///< padded to whole words
  std::int64_t bound_ = 0;              ///< no counter's magnitude is above this, votes included

  // While no counter can saturate, votes of +-1 wait in a tree of carry-save adders, which costs a
  // few logic operations for 64 counters. Level n holds one or two vectors of weight 2^n.
  struct Level {
    Bits sum;
    Bits spare;
    int held = 0;

    Bits& free_place() { return held++ == 0 ? sum : spare; }
  };
  std::vector<Level> levels_;
  std::int64_t votes_ = 0;
};

}  // namespace hdcsim
