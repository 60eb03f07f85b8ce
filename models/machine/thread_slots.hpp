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
    Seat* seat = nullptr;
    Cycle cycle = 0;
  };

  ThreadSlots(std::size_t slots, bool greedy) : greedy_(greedy), slots_(slots) {}

  /// The thread that can issue first, not before `earliest`. Of equals, the one that has gone
  /// longest without, unless a greedy core can stay with the last. Someone must be seated.
  [[nodiscard]] Choice choose(Cycle earliest) {
    const auto ready = [earliest](const Seat& seat) {
      return std::max(std::max(seat.until, earliest), seat.gate->until);
    };
    Choice best{seats_.data(), ready(seats_.front())};
    // The winner follows no pattern, so this is written for the host to do without branches.
    for (Seat* seat = best.seat + 1; seat != seats_.data() + seats_.size(); ++seat) {
      const Cycle cycle = ready(*seat);
      const Cycle waited_longer = (seat->turn - best.seat->turn) >> 63;
      best.seat = cycle < best.cycle + waited_longer ? seat : best.seat;
      best.cycle = std::min(best.cycle, cycle);
    }
    if (greedy_) [[unlikely]] {
      Seat& last = *std::ranges::max_element(seats_, {}, &Seat::turn);
      if (ready(last) == best.cycle) best.seat = &last;
    }
    return best;
  }

  /// Puts a thread that has just issued or sat down last in line, with what it now waits for.
  void line_up(const HardwareThread& thread) {
    Seat& seat = *thread.seat;
    seat.until = thread.wait.until;
    seat.gate = thread.gate;
    seat.turn = ++turns_;
  }

  void leave(HardwareThread& thread) {
    *thread.seat = seats_.back();
    thread.seat->thread->seat = thread.seat;
    seats_.pop_back();
  }
  void enqueue(HardwareThread& thread) {
    standing_.push_back(&thread);
    anyone_standing_ = true;
  }
  [[nodiscard]] bool anyone_seated() const { return !seats_.empty(); }
  [[nodiscard]] bool anyone_standing() const { return anyone_standing_; }

  /// Seats the first in the queue and returns it, if there is one and a slot is free. Once its
  /// wait is known, call line_up().
  HardwareThread* seat_next() {
    if (standing_.empty() || seats_.size() == slots_) return nullptr;
    HardwareThread& thread = *standing_.front();
    standing_.pop_front();
    anyone_standing_ = !standing_.empty();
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
  bool greedy_;
  bool anyone_standing_ = false;
  std::size_t slots_;
  std::deque<HardwareThread*> standing_;
};

}  // namespace hdcsim
