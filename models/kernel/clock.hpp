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
/// For what only a cluster shares, the order within that cluster is enough. So a cluster goes on by
/// itself until it needs the rest of the machine, and its state stays in the host's cache.
///
/// Turns change every few instructions, which through the SystemC kernel would be a sixth of a run.
/// So the clock's own process hands them out, and lets the kernel's time catch up once a quantum.
class Clock : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(Clock);
  Clock(const sc_core::sc_module_name& name, double gigahertz, std::uint32_t clusters,
        std::uint32_t actors_in_each, Cycle quantum);

  /// What an actor's next step may touch.
  enum class Reach : std::uint8_t { cluster, machine };

  /// The number gives an actor its slot. It is known by the seat that this returns.
  std::uint32_t attach(std::uint32_t number, std::uint32_t cluster, Actor& actor);
  /// If not, every reach is the whole machine.
  void let_clusters_run_ahead(bool allowed) { apart_ = allowed; }

  /// The last cycle that the clock can express.
  [[nodiscard]] Cycle last_cycle() const { return last_cycle_; }

  /// True if no other actor in reach has anything to do before this one's slot in `cycle`.
  [[nodiscard]] bool is_turn(std::uint32_t seat, Cycle cycle, Reach reach = Reach::machine) const {
    const bool near = reach == Reach::cluster && apart_;
    return slot_of(seat, cycle) < due_[near ? cluster_node(seat) : 1];
  }

  /// Gives the actor a turn in its slot in `cycle`, unless it is due earlier already. It must
  /// still ask is_turn() before it reaches further than it said.
  void schedule(std::uint32_t seat, Cycle cycle, Reach reach = Reach::machine) {
    const Slot slot = slot_of(seat, cycle);
    if (slot < now_) scheduled_in_the_past();
    if (slot < due_[leaves_ + seat]) actors_[seat].reach = reach;
    for (std::size_t node = leaves_ + seat; node > 0; node /= 2)
      due_[node] = std::min(due_[node], slot);
  }

  /// Where the state lies that an actor will need first. That of hundreds does not fit in the
  /// host's cache, so the clock fetches it during the turn before. That saves a tenth of the time
  /// of `histogram` on 256 cores.
  using Needs = std::array<const void*, 7>;
  void will_need(std::uint32_t seat, const Needs& needs) { actors_[seat].needs = needs; }

  /// Runs until no actor has anything left to do, and rethrows what any of them threw.
  void run();

 private:
  /// From the highest bits down: the cycle, the place in that cycle's order, and the seat.
  using Slot = std::uint64_t;
  static constexpr Slot kNever = ~Slot{0};

  struct Entry {
    Actor* actor = nullptr;
    Reach reach = Reach::machine;
    Needs needs{};
  };

  [[nodiscard]] Slot slot_of(std::uint32_t seat, Cycle cycle) const {
    cycle = std::min(cycle, last_cycle_);
    return (cycle * leaves_ + count_.remainder(numbers_[seat] + cycle)) * leaves_ + seat;
  }
  [[nodiscard]] std::size_t cluster_node(std::size_t seat) const {
    return (leaves_ + seat) >> cluster_levels_;
  }
  [[noreturn]] static void scheduled_in_the_past();
  void hand_out_turns();
  /// Gives the turn that is due first, and then all those of its cluster that stay inside.
  void give_turns();
  void prefetch_next() const;

  int cluster_levels_;    ///< of the tournament, in which each cluster has a subtree
  std::uint64_t leaves_;  ///< the seats
  bool apart_ = false;
  Divisor count_;
  std::uint64_t period_;  ///< in units of SystemC's time resolution
  Cycle last_cycle_;
  Slot now_ = 0;
  /// A tournament: node n holds the earlier of nodes 2n and 2n + 1, and the leaves are the seats.
  std::vector<Slot> due_;
  std::vector<Entry> actors_;
  std::vector<std::uint32_t> numbers_;
  Cycle quantum_;
  Cycle quantum_end_ = 0;
  sc_core::sc_event wake_;
  std::exception_ptr failure_;
};

}  // namespace hdcsim
