// How addresses are dealt out to channels, banks and slices.
#pragma once

#include "models/kernel/pipe.hpp"

namespace hdcsim {

/// Deals blocks out so that each run of `places` covers them all, and so does any stride that is a
/// power of `places`: the sum of the block's digits in that base.
inline std::uint64_t spread(std::uint64_t block, const Divisor& places) {
  if (places.value() == 1) return 0;
  if (places.value() == 2) return __builtin_parityll(block);
  std::uint64_t sum = 0;
  for (; block > 0; block = places.down(block)) sum += block;
  return places.remainder(sum);
}

/// A share of `most` for each of so many places, from none to nearly all, and far from its
/// neighbours' shares.
inline std::uint64_t share_of(std::uint64_t most, std::uint64_t place) {
  constexpr std::uint32_t kGoldenRatio = 2654435769;
  return most * static_cast<std::uint32_t>(place * kGoldenRatio) >> 32;
}

}  // namespace hdcsim
