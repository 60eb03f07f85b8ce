// The order in which cores and DMA engines act.
#pragma once

#include <array>
#include <exception>
#include <vector>

#include <systemc>

#include "models/kernel/pipe.hpp"

namespace hdcsim {

/// A block that acts by itself, for as long as it is its turn.
class Actor {
 public:
  virtual ~Actor() = default;
  virtual void act() = 0;
};

/// Divides each cycle into a slot for every actor, in an order that rotates with the cycle. An
/// actor touches what is shared only in its slot, so no two ever act at the same time.
///
/// Turns change every few instructions, which through the SystemC kernel would be a sixth of a run.
/// So the clock's own process hands them out, and lets the kernel's time catch up once a quantum.
class Clock : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(Clock);
  Clock(const sc_core::sc_module_name& name, double gigahertz, std::uint32_t actors, Cycle quantum);

  void attach(std::uint32_t number, Actor& actor) { actors_.at(number).actor = &actor; }

  /// The last cycle that the clock can express.
  [[nodiscard]] Cycle last_cycle() const { return last_cycle_; }

  /// True if no other actor has anything to do before this one's slot in `cycle`.
  [[nodiscard]] bool is_turn(std::uint32_t actor, Cycle cycle) const {
    return slot_of(actor, cycle) < due_[1];
  }

  /// Gives the actor a turn in its slot in `cycle`, unless it is due earlier already.
  void schedule(std::uint32_t actor, Cycle cycle) {
    const Slot slot = slot_of(actor, cycle);
    if (slot < now_) scheduled_in_the_past();
    for (std::size_t node = leaves_ + actor; node > 0; node /= 2)
      due_[node] = std::min(due_[node], slot);
  }

  /// Where the state lies that an actor will need first. That of hundreds does not fit in the
  /// host's cache, so the clock fetches it during the turn before. That saves a tenth of the time
  /// of `histogram` on 256 cores.
  using Needs = std::array<const void*, 7>;
  void will_need(std::uint32_t actor, const Needs& needs) { actors_[actor].needs = needs; }

  /// Runs until no actor has anything left to do, and rethrows what any of them threw.
  void run();

 private:
  /// From the highest bits down: the cycle, the place in that cycle's order, and the actor.
  using Slot = std::uint64_t;
  static constexpr Slot kNever = ~Slot{0};

  struct Entry {
    Actor* actor = nullptr;
    Needs needs{};
  };

  [[nodiscard]] Slot slot_of(std::uint32_t actor, Cycle cycle) const {
    cycle = std::min(cycle, last_cycle_);
    return (cycle * leaves_ + count_.remainder(actor + cycle)) * leaves_ + actor;
  }
  [[noreturn]] static void scheduled_in_the_past();
  void hand_out_turns();
  Actor& take_first();
  void prefetch_next() const;

  std::uint64_t leaves_;  ///< the actors, rounded up to a power of two
  Divisor count_;
  std::uint64_t period_;  ///< in units of SystemC's time resolution
  Cycle last_cycle_;
  Slot now_ = 0;
  /// A tournament: node n holds the earlier of nodes 2n and 2n + 1, and the leaves are the actors.
  std::vector<Slot> due_;
  std::vector<Entry> actors_;
  Cycle quantum_;
  Cycle quantum_end_ = 0;
  sc_core::sc_event wake_;
  std::exception_ptr failure_;
};

}  // namespace hdcsim
