// A piece of hardware, and the three ways of making a larger one.
#pragma once

#include <algorithm>

namespace hdcsim {

struct Circuit {
  double square_um = 0;
  double picojoules = 0;        ///< of one use of all of it, on random data
  double nanoseconds = 0;       ///< of its longest path
  double clock_picojoules = 0;  ///< in every cycle, used or not
  double microwatts = 0;        ///< that it leaks
  double sleeping_microwatts = 0;

  /// Side by side.
  Circuit operator+(const Circuit& other) const {
    return {square_um + other.square_um,
            picojoules + other.picojoules,
            std::max(nanoseconds, other.nanoseconds),
            clock_picojoules + other.clock_picojoules,
            microwatts + other.microwatts,
            sleeping_microwatts + other.sleeping_microwatts};
  }

  /// One feeding the other.
  [[nodiscard]] Circuit then(const Circuit& next) const {
    return (*this + next).taking(nanoseconds + next.nanoseconds);
  }

  /// So many copies, side by side.
  friend Circuit operator*(double copies, const Circuit& one) {
    return {copies * one.square_um,           copies * one.picojoules,
            copies > 0 ? one.nanoseconds : 0, copies * one.clock_picojoules,
            copies * one.microwatts,          copies * one.sleeping_microwatts};
  }

  /// With another longest path, where its parts overlap in time.
  [[nodiscard]] Circuit taking(double path) const {
    Circuit copy = *this;
    copy.nanoseconds = path;
    return copy;
  }

  /// With another energy, where a use touches only some of it.
  [[nodiscard]] Circuit using_up(double energy) const {
    Circuit copy = *this;
    copy.picojoules = energy;
    return copy;
  }
};

/// Its `picojoules` are those of reading a word.
struct Memory : Circuit {
  double write_picojoules = 0;
};

}  // namespace hdcsim
