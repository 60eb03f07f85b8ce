#include "isa/execution/counter_register.hpp"

#include <algorithm>
#include <array>

#include "isa/execution/element.hpp"
#include "isa/execution/host_cpu.hpp"

namespace hdcsim {
namespace {

constexpr std::array<std::uint32_t, 32> kBit = [] {
  std::array<std::uint32_t, 32> bits{};
  for (unsigned i = 0; i < 32; ++i) bits[i] = 1U << i;
  return bits;
}();

void copy_flipped(BitSpan out, BitView in, std::uint64_t flip) {
  for (std::size_t i = 0; i < in.size(); ++i) out[i] = in[i] ^ flip;
}

/// A full adder on every bit: `sum` + `spare` + (`in` ^ `flip`) becomes `sum` + 2 `spare`.
void full_add(BitSpan sum, BitSpan spare, BitView in, std::uint64_t flip) {
  const std::size_t words = sum.size();
#ifndef __clang__
#pragma GCC ivdep
#pragma GCC unroll 2
#endif
  for (std::size_t i = 0; i < words; ++i) {
    const std::uint64_t third = in[i] ^ flip;
    const std::uint64_t half = sum[i] ^ spare[i];
    spare[i] = (sum[i] & spare[i]) | (half & third);
    sum[i] = half ^ third;
  }
}

/// Adds `if_one` or `if_zero` to each value. Sums may wrap on the way to a result that fits.
void add_by_bit(std::int32_t* values, BitView bits, std::uint32_t if_one, std::uint32_t if_zero) {
  for (std::size_t half = 0; half < 2 * bits.size(); ++half, values += 32) {
    const auto word = static_cast<std::uint32_t>(bits[half / 2] >> (half % 2 * 32));
    for (unsigned i = 0; i < 32; ++i) {
      const std::uint32_t step = (word & kBit[i]) != 0 ? if_one : if_zero;
      values[i] = static_cast<std::int32_t>(static_cast<std::uint32_t>(values[i]) + step);
    }
  }
}

void take_signs(BitSpan out, const std::int32_t* values, BitView ties) {
  for (std::size_t word = 0; word < out.size(); ++word) {
    std::uint64_t positive = 0;
    std::uint64_t zero = 0;
    for (unsigned shift = 0; shift < 64; shift += 32, values += 32) {
      std::uint32_t above = 0;
      std::uint32_t equal = 0;
#pragma GCC unroll 1
      for (unsigned i = 0; i < 32; ++i) {
        above |= kBit[i] & -static_cast<std::uint32_t>(values[i] > 0);
        equal |= kBit[i] & -static_cast<std::uint32_t>(values[i] == 0);
      }
      positive |= std::uint64_t{above} << shift;
      zero |= std::uint64_t{equal} << shift;
    }
    out[word] = positive | (zero & ties[word]);
  }
}

/// Returns the largest magnitude.
template <Type T>
std::int64_t widen(std::span<std::int32_t> values, const std::byte* from) {
  std::int32_t least = 0;
  std::int32_t most = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto value = std::int32_t{Element<T>::read(from + i * bytes_of(T))};
    least = std::min(least, value);
    most = std::max(most, value);
    values[i] = value;
  }
  return std::max(-std::int64_t{least}, std::int64_t{most});
}

}  // namespace

void CounterRegister::reset(std::uint32_t dimension, std::uint32_t bits) {
  if (dimension != dimension_) levels_.clear();
  for (Level& level : levels_) level.held = 0;
  dimension_ = dimension;
  bits_ = bits;
  values_.assign(words_for(dimension) * 64, 0);
  bound_ = votes_ = 0;
}

void CounterRegister::load(std::uint32_t dimension, Type type, const std::byte* from) {
  reset(dimension, bits_of(type));
  const std::span<std::int32_t> values(values_.data(), dimension);
  if (type == Type::i8) bound_ = call_fastest<widen<Type::i8>>(values, from);
  if (type == Type::i16) bound_ = call_fastest<widen<Type::i16>>(values, from);
  if (type == Type::i32) bound_ = call_fastest<widen<Type::i32>>(values, from);
}

std::uint64_t CounterRegister::add(BitView ones, std::int64_t weight) {
  if (bound_ + std::abs(weight) > largest()) {
    return update([=](std::size_t i, std::int64_t value) {
      return bit_at(ones, i) ? value + weight : value - weight;
    });
  }
  bound_ += std::abs(weight);
  if (std::abs(weight) == 1) {
    vote(ones, weight < 0);
  } else {
    const auto step = static_cast<std::uint32_t>(weight);
    call_fastest<add_by_bit>(values_.data(), ones, step, -step);
  }
  return 0;
}

void CounterRegister::vote(BitView ones, bool inverted) {
  ++votes_;
  const auto level = [&](std::size_t n) -> Level& {
    if (n == levels_.size()) levels_.push_back({Bits(ones.size()), Bits(ones.size()), 0});
    return levels_[n];
  };
  const std::uint64_t flip = inverted ? ~std::uint64_t{0} : 0;
  if (Level& lowest = level(0); lowest.held < 2)
    return call_fastest<copy_flipped>(BitSpan(lowest.free_place()), ones, flip);

  // A full level leaves its carry in its spare vector, from where the next level takes it.
  BitView carry = ones;
  std::size_t n = 0;
  for (; level(n).held == 2; ++n) {
    Level& full = levels_[n];
    call_fastest<full_add>(BitSpan(full.sum), BitSpan(full.spare), carry, n == 0 ? flip : 0);
    full.held = 1;
    carry = full.spare;
  }
  levels_[n].free_place().swap(levels_[n - 1].spare);
}

void CounterRegister::settle() {
  if (votes_ == 0) return;
  std::uint32_t weight = 1;
  for (Level& level : levels_) {
    if (level.held > 0)
      call_fastest<add_by_bit>(values_.data(), BitView(level.sum), weight, -weight);
    if (level.held > 1)
      call_fastest<add_by_bit>(values_.data(), BitView(level.spare), weight, -weight);
    level.held = 0;
    weight *= 2;
  }
  votes_ = 0;
}

std::span<const std::int32_t> CounterRegister::values() {
  settle();
  return {values_.data(), dimension_};
}

void CounterRegister::threshold(BitSpan out, BitView ties) {
  settle();
  call_fastest<take_signs>(out, values_.data(), ties);
  clear_tail(out, dimension_);
}

}  // namespace hdcsim
