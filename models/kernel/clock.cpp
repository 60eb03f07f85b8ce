#include "models/kernel/clock.hpp"

#include <stdexcept>

namespace hdcsim {
namespace {

/// Some resources count their time in fractions of a cycle.
constexpr std::uint64_t kRoomForFractions = 1 << 17;

}  // namespace

Clock::Clock(const sc_core::sc_module_name& name, double gigahertz, std::uint32_t clusters,
             std::uint32_t actors_in_each, Cycle quantum)
    : sc_module(name),
      cluster_levels_(static_cast<int>(tree_levels(actors_in_each))),
      leaves_(std::uint64_t{std::bit_ceil(clusters)} << cluster_levels_),
      count_(std::uint64_t{clusters} * actors_in_each),
      period_(sc_core::sc_time(1 / gigahertz, sc_core::SC_NS).value()),
      last_cycle_(~Cycle{0} / std::max({period_, leaves_ * leaves_, kRoomForFractions}) - 2),
      due_(2 * leaves_, kNever),
      actors_(leaves_),
      numbers_(leaves_),
      quantum_(quantum) {
  SC_METHOD(hand_out_turns);
  sensitive << wake_;
  dont_initialize();
}

void Clock::scheduled_in_the_past() { throw std::logic_error("a turn was scheduled in the past"); }

std::uint32_t Clock::attach(std::uint32_t number, std::uint32_t cluster, Actor& actor) {
  std::uint32_t seat = cluster << cluster_levels_;
  while (actors_.at(seat).actor != nullptr) ++seat;
  actors_[seat].actor = &actor;
  numbers_[seat] = number;
  return seat;
}

void Clock::give_turns() {
  constexpr std::size_t kFitInCache = 32;
  now_ = due_[1];
  for (Slot slot = now_;;) {
    const std::size_t seat = slot & (leaves_ - 1);
    Slot earliest = kNever;
    for (std::size_t node = leaves_ + seat; node > 1; node /= 2) {
      due_[node] = earliest;
      earliest = std::min(earliest, due_[node ^ 1]);
    }
    due_[1] = earliest;
    if (leaves_ > kFitInCache && slot == now_ && earliest != kNever) prefetch_next();
    actors_[seat].actor->act();
    slot = due_[cluster_node(seat)];
    if (!apart_ || slot == kNever || actors_[slot & (leaves_ - 1)].reach == Reach::machine) return;
  }
}

// The compiler would drop a call to it, as having no effect.
[[gnu::always_inline]] inline void Clock::prefetch_next() const {
  constexpr std::uintptr_t kLine = 64;
  for (const void* need : actors_[due_[1] & (leaves_ - 1)].needs) {
    const auto first = reinterpret_cast<std::uintptr_t>(need);
    for (std::uintptr_t line = 0; line < 4; ++line) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): it may be past the object, or null
      __builtin_prefetch(reinterpret_cast<const void*>(first + line * kLine));
    }
  }
}

void Clock::hand_out_turns() {
  const int place_bits = 2 * std::countr_zero(leaves_);
  try {
    while (due_[1] != kNever) {
      if (const Cycle cycle = due_[1] >> place_bits; cycle >= quantum_end_) {
        quantum_end_ = cycle + quantum_;
        return wake_.notify(sc_core::sc_time::from_value(cycle * period_) -
                            sc_core::sc_time_stamp());
      }
      give_turns();
    }
  } catch (...) {
    failure_ = std::current_exception();  // it would lose its type in the kernel
  }
}

void Clock::run() {
  // Starting with nothing to do draws a warning, so a first call only completes elaboration.
  sc_core::sc_get_curr_simcontext()->initialize(true);
  if (due_[1] == kNever) return;
  wake_.notify(sc_core::SC_ZERO_TIME);
  sc_core::sc_start();
  if (failure_) std::rethrow_exception(failure_);
}

}  // namespace hdcsim
