// Which of a core's threads may issue. Threads beyond the slots take turns in them.
#pragma once

#include <deque>
#include <vector>

#include "models/machine/hardware_thread.hpp"

namespace hdcsim {

/// It repeats all that a choice needs, so that choosing touches no thread.
struct Seat {
  Cycle until = 0;
  const Wait* gate = nullptr;
  std::uint64_t turn = 0;  ///< rises whenever a thread sits down or issues
  HardwareThread* thread = nullptr;
};

class ThreadSlots {
 public:
  struct Choice {
    HardwareThread* thread = nullptr;
    Cycle cycle = 0;
  };

  ThreadSlots(std::size_t slots, bool greedy) : greedy_(greedy), slots_(slots) {}

  /// The thread that can issue first, not before `earliest`. Of equals, the one that has gone
  /// longest without, unless a greedy core can stay with the last. Someone must be seated.
  [[nodiscard]] Choice choose(Cycle earliest) const {
    const auto ready = [earliest](const Seat& seat) {
      return std::max(std::max(seat.until, earliest), seat.gate->until);
    };
    if (greedy_ && ready(seats_[latest_]) == earliest) return {seats_[latest_].thread, earliest};
    const Seat* best = seats_.data();
    Cycle first = ready(*best);
    // The winner follows no pattern, so this is written for the host to do without branches.
    for (const Seat* seat = best + 1; seat != seats_.data() + seats_.size(); ++seat) {
      const Cycle cycle = ready(*seat);
      const Cycle waited_longer = (seat->turn - best->turn) >> 63;
      best = cycle < first + waited_longer ? seat : best;
      first = std::min(first, cycle);
    }
    if (greedy_ && ready(seats_[latest_]) == first) best = &seats_[latest_];
    return {best->thread, first};
  }

  /// Puts a thread that has just issued or sat down last in line, with what it now waits for.
  void line_up(const HardwareThread& thread) {
    Seat& seat = *thread.seat;
    seat.until = thread.wait.until;
    seat.gate = thread.route->gate;
    seat.turn = ++turns_;
    latest_ = &seat - seats_.data();
  }

  void leave(HardwareThread& thread) {
    *thread.seat = seats_.back();
    thread.seat->thread->seat = thread.seat;
    seats_.pop_back();
    latest_ = std::ranges::max_element(seats_, {}, &Seat::turn) - seats_.begin();
  }
  void enqueue(HardwareThread& thread) { standing_.push_back(&thread); }
  [[nodiscard]] bool anyone_seated() const { return !seats_.empty(); }
  [[nodiscard]] bool anyone_standing() const { return !standing_.empty(); }

  /// Seats the first in the queue and returns it, if there is one and a slot is free. Once its
  /// wait is known, call line_up().
  HardwareThread* seat_next() {
    if (standing_.empty() || seats_.size() == slots_) return nullptr;
    HardwareThread& thread = *standing_.front();
    standing_.pop_front();
    const bool moves = seats_.size() == seats_.capacity();
    thread.seat = &seats_.emplace_back(Seat{.thread = &thread});
    if (moves) {
      for (Seat& seat : seats_) seat.thread->seat = &seat;
    }
    return &thread;
  }

  [[nodiscard]] std::size_t size() const { return slots_; }

 private:
  std::vector<Seat> seats_;
  std::uint64_t turns_ = 0;
  std::size_t latest_ = 0;  ///< the seat with the last turn
  bool greedy_;
  std::size_t slots_;
  std::deque<HardwareThread*> standing_;
};

}  // namespace hdcsim
