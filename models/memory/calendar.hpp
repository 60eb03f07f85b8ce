// Resources that are booked out of order. With a plain "free at", one booking far ahead would keep
// everybody out until then.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "isa/record.hpp"

namespace hdcsim {

/// A resource that does a fixed amount of work in each cycle.
class Calendar {
 public:
  /// The work a cycle of a resource whose uses take fractions of one.
  static constexpr std::uint32_t kFine = 1 << 16;
  static std::uint64_t fine(double cycles) { return std::llround(cycles * kFine); }

  explicit Calendar(std::uint32_t work_a_cycle) : capacity_(work_a_cycle), days_(kFirstSize) {}

  /// Takes the first free capacity from `start` on, and returns the cycle of the last of it.
  /// No later booking starts before `now`.
  Cycle book(Cycle now, Cycle start, std::uint64_t work) {
    return book_at_once(now, start, work) ? start : book_in_turn(now, start, work);
  }

  /// The quick part of that. It may decline, and then books nothing.
  bool book_at_once(Cycle now, Cycle start, std::uint64_t work) {
    Day& day = days_[start & mask_];
    // Whether the day is new follows no pattern, so the host is spared a branch on it.
    const std::uint64_t current = day.cycle >= now ? ~std::uint64_t{0} : 0;
    const std::uint64_t used = (day.used & current) + work;
    if (((day.cycle ^ start) & current) != 0 || used > capacity_) return false;
    day = {start, 1, static_cast<std::uint32_t>(used)};
    return true;
  }

 private:
  static constexpr std::size_t kFirstSize = 64;

  struct Day {
    Cycle cycle = 0;
    std::uint32_t skip = 1;  ///< if it is full, so many cycles from this one on are
    std::uint32_t used = 0;
  };

  Cycle book_in_turn(Cycle now, Cycle start, std::uint64_t work);
  Day& open(Cycle now, Cycle cycle);
  void grow();

  std::uint32_t capacity_;
  std::size_t mask_ = kFirstSize - 1;
  std::vector<Day> days_;  ///< a ring, as long as the bookings reach ahead
};

/// A number of places, each held until a known cycle.
class Places {
 public:
  explicit Places(std::size_t count) : unused_(count) {}

  /// Takes a place, and returns the cycle, `start` or later, in which it is free.
  Cycle take(Cycle start);
  /// Says until when the place just taken is held.
  void hold(Cycle until);

 private:
  struct Freed {
    Cycle cycle;
    std::size_t places;
  };

  std::size_t unused_;
  std::vector<Freed> freed_;  ///< ascending
};

}  // namespace hdcsim
