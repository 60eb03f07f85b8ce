// A thread as the units see it.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "models/kernel/scoreboard.hpp"

namespace hdcsim {

struct Route;

class ThreadState {
 public:
  /// Lets a parked thread go on.
  virtual void wake(const Wait& until) = 0;

  /// Around work whose end is not known when it issues. A halt waits for all of it, so the thread
  /// may be destroyed by end_work().
  virtual void begin_work() = 0;
  virtual void end_work(Cycle end) = 0;

  /// What a unit remembers about this thread, in a type of its own. It starts as `Notes{}`.
  template <class Notes>
  Notes& notes() {
    static char tag;
    for (const auto& [kind, held] : notes_) {
      if (kind == &tag) return *static_cast<Notes*>(held.get());
    }
    return *static_cast<Notes*>(notes_.emplace_back(&tag, std::make_shared<Notes>()).second.get());
  }

  std::uint64_t group_index = 0;

  // A unit may set these while it executes one of the thread's instructions.
  Cycle hold = 0;  ///< it issues nothing before this, for the cause of that instruction's result
  const Route* again = nullptr;  ///< the instruction is not done, and issues again by this route
  Wait next_access;              ///< it issues no memory access before this
  Scoreboard scoreboard;

 protected:
  ~ThreadState() = default;

 private:
  std::vector<std::pair<const void*, std::shared_ptr<void>>> notes_;
};

}  // namespace hdcsim
