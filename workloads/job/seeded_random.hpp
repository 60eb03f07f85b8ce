// Random numbers for default inputs. Unlike <random>'s distributions, they are the same everywhere.
#pragma once

#include <string_view>

#include "isa/execution/bits.hpp"

namespace hdcsim {

class SeededRandom {
 public:
  /// Each `purpose` gives a stream of its own, of which it skips the `first` draws.
  SeededRandom(std::int64_t seed, std::string_view purpose, std::uint64_t first = 0)
      : stream_(seed, index_of(purpose)), next_(first) {}

  std::uint64_t bits() { return stream_.word(next_++); }
  std::uint64_t below(std::uint64_t end) { return bits() % end; }
  /// In [low, high).
  double uniform(double low = 0, double high = 1) {
    return low + (high - low) * static_cast<double>(bits() >> 11) * 0x1p-53;
  }

 private:
  static std::uint64_t index_of(std::string_view purpose) {
    std::uint64_t index = 0;
    for (const char c : purpose) index = RandomStream(index, static_cast<unsigned char>(c)).word(0);
    return index;
  }

  RandomStream stream_;
  std::uint64_t next_;
};

}  // namespace hdcsim
