// Binary hypervectors as 64-bit words. Element i is bit i % 64 of word i / 64; the bits of the
// last word past the dimension are always 0.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <boost/align/aligned_allocator.hpp>

namespace hdcsim {

/// It starts on a cache line of the host, so that no wide load or store straddles two.
template <class T>
using AlignedVector = std::vector<T, boost::alignment::aligned_allocator<T, 64>>;

using Bits = AlignedVector<std::uint64_t>;
using BitSpan = std::span<std::uint64_t>;
using BitView = std::span<const std::uint64_t>;

constexpr std::size_t words_for(std::size_t bits) { return (bits + 63) / 64; }
constexpr bool bit_at(BitView bits, std::size_t i) { return (bits[i / 64] >> i % 64 & 1) != 0; }

constexpr void set_bit(BitSpan bits, std::size_t i, bool value) {
  bits[i / 64] = (bits[i / 64] & ~(std::uint64_t{1} << i % 64)) | std::uint64_t{value} << i % 64;
}

constexpr void clear_tail(BitSpan bits, std::size_t length) {
  if (length % 64 != 0) bits[length / 64] &= (std::uint64_t{1} << length % 64) - 1;
}

std::uint64_t count_ones(BitView bits);
std::uint64_t hamming_distance(BitView a, BitView b);

/// Element i of `in` goes to (i + amount) % dimension of `out`, which must not be `in`.
void rotate_bits(BitSpan out, BitView in, std::uint32_t dimension, std::uint32_t amount);

/// The ISA's random generator: SplitMix64, started from a key made of a seed and an index.
class RandomStream {
 public:
  constexpr RandomStream(std::uint64_t seed, std::uint64_t index)
      : key_(mix(mix(seed + kGamma) + index)) {}
  [[nodiscard]] constexpr std::uint64_t word(std::uint64_t i) const {
    return mix(key_ + (i + 1) * kGamma);
  }

 private:
  static constexpr std::uint64_t kGamma = 0x9E3779B97F4A7C15;

  static constexpr std::uint64_t mix(std::uint64_t z) {
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return z ^ z >> 31;
  }

  std::uint64_t key_;
};

/// The seeded permutation of 0 .. dimension - 1: a Fisher-Yates shuffle from the top down.
std::vector<std::uint32_t> seeded_permutation(std::uint64_t seed, std::uint32_t dimension);

}  // namespace hdcsim
