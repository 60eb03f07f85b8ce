// The small pieces that every block's timing is made of.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "isa/record.hpp"
#include "models/kernel/statistics.hpp"

namespace hdcsim {

/// Division by a parameter: a shift when that is a power of two, as it nearly always is.
class Divisor {
 public:
  explicit Divisor(std::uint64_t value)
      : value_(value), shift_(std::has_single_bit(value) ? std::countr_zero(value) : -1) {}

  [[nodiscard]] std::uint64_t value() const { return value_; }
  [[nodiscard]] std::uint64_t down(std::uint64_t n) const {
    return shift_ >= 0 ? n >> shift_ : n / value_;
  }
  [[nodiscard]] std::uint64_t up(std::uint64_t n) const { return down(n + value_ - 1); }
  [[nodiscard]] std::uint64_t remainder(std::uint64_t n) const {
    return shift_ >= 0 ? n & (value_ - 1) : n % value_;
  }

 private:
  std::uint64_t value_;
  int shift_;
};

/// The levels of a binary tree with `leaves` leaves.
constexpr std::uint64_t tree_levels(std::uint64_t leaves) {
  return leaves <= 1 ? 0 : std::bit_width(leaves - 1);
}

/// The cycle that something is waiting for, and why.
struct Wait {
  Cycle until = 0;
  Cause cause{};

  /// Waits for `other` instead if that is later.
  void extend(const Wait& other) {
    if (other.until > until) *this = other;
  }
};

/// A resource that does one thing at a time, in the order asked.
class Pipe {
 public:
  /// `cause` is that of a thread which waits for free().
  explicit Pipe(std::uint64_t& busy_cycles, Cause cause = {})
      : free_{0, cause}, busy_cycles_(&busy_cycles) {}

  [[nodiscard]] const Wait& free() const { return free_; }

  /// Takes the pipe for `cycles` cycles, from `earliest` or once it is free. Returns the first.
  Cycle occupy(Cycle earliest, Cycle cycles) {
    const Cycle start = std::max(earliest, free_.until);
    free_.until = start + cycles;
    *busy_cycles_ += cycles;
    return start;
  }

 private:
  Wait free_;
  std::uint64_t* busy_cycles_;
};

/// A fixed number of places, each held until a known cycle and reused in turn.
class Queue {
 public:
  explicit Queue(std::size_t places) : places_(places), next_(places_.data()) {}
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;

  /// When there is room for another entry.
  [[nodiscard]] const Wait& room() const { return *next_; }

  void push(const Wait& held) {
    *next_ = held;
    if (++next_ == places_.data() + places_.size()) next_ = places_.data();
  }

 private:
  std::vector<Wait> places_;
  Wait* next_;
};

}  // namespace hdcsim
