// Register state that does not fit: it lies in global memory, and a step of its own moves it.
#include "models/machine/core.hpp"

namespace hdcsim {
namespace {

/// What a thread has yet to move, and the route that it then goes on by.
struct Unmoved {
  std::uint64_t loads = 0;  ///< in bytes
  std::uint64_t stores = 0;
  std::uint64_t moved = 0;  ///< so far; each move takes the next part of what is outside
  bool swapping = false;
  const Route* then = nullptr;
};

}  // namespace

// The share of a thread's state that does not fit is loaded or stored whenever it is used.
[[gnu::noinline]] void Core::spill(HardwareThread& thread) {
  const std::uint64_t state = thread.scoreboard.state_bytes();
  const auto outside = [&](const RegisterList& named) {
    return thread.scoreboard.bytes_in(named) * (state - bytes_per_thread_) / state;
  };
  auto& unmoved = thread.notes<Unmoved>();
  unmoved.loads = outside(thread.next->reads);
  unmoved.stores = outside(thread.next->writes);
  if (unmoved.loads + unmoved.stores == 0) return;
  spilled_bytes_ += unmoved.loads + unmoved.stores;
  unmoved.then = std::exchange(thread.again, &move_state_);
}

// One thread's state goes out, and this one's comes in.
void Core::swap_in(HardwareThread& thread, Cycle earliest) {
  ++swaps_;
  thread.wait.extend({earliest + swap_latency_, swap_cause_});
  const std::uint64_t bytes = std::min(thread.scoreboard.state_bytes(), bytes_per_thread_);
  if (bytes == 0) return;
  auto& unmoved = thread.notes<Unmoved>();
  unmoved.loads += bytes;
  unmoved.stores += bytes;
  unmoved.swapping = true;
  if (thread.route != &move_state_) unmoved.then = std::exchange(thread.route, &move_state_);
}

// A compiler would load early, so a spill holds its thread only while it holds the port.
Wait Core::move_state(const Record& /*record*/, Cycle cycle, ThreadState& state) {
  auto& thread = static_cast<HardwareThread&>(state);
  auto& unmoved = thread.notes<Unmoved>();
  const std::uint64_t all = thread.scoreboard.state_bytes();
  const std::uint64_t outside =
      std::max<std::uint64_t>(unmoved.swapping ? all : all - std::min(all, bytes_per_thread_), 1);
  Cycle done = cycle;
  for (const auto& [kind, bytes] :
       {std::pair{AccessKind::load, unmoved.loads}, {AccessKind::store, unmoved.stores}}) {
    if (bytes == 0) continue;
    const std::uint64_t offset =
        unmoved.moved % outside + bytes <= outside ? unmoved.moved % outside : 0;
    const Access access{.rows = 1, .bytes = bytes, .address = thread.spill_address + offset};
    done = std::max(done, state_port_->access(access, kind, cycle, nullptr, nullptr).until);
    unmoved.moved = offset + bytes;
  }
  thread.drained = std::max(thread.drained, done);
  thread.hold = std::max(thread.hold, unmoved.swapping ? done : state_port_->free().until);
  if (unmoved.swapping) thread.turn_began = thread.hold;  // or a short turn would be all swap
  thread.again = unmoved.then;
  const Cause cause = unmoved.swapping ? swap_cause_ : spill_cause_;
  unmoved = {.moved = unmoved.moved};
  return {thread.hold, cause};
}

}  // namespace hdcsim
