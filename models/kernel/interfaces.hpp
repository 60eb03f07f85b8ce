// The interfaces of memory. Each takes a request and answers with a cycle, at once.
#pragma once

#include <vector>

#include <systemc>

#include "models/kernel/access_kind.hpp"
#include "models/kernel/pipe.hpp"

namespace hdcsim {

/// Global memory, as a cluster sees it.
class GlobalInterface : public virtual sc_core::sc_interface {
 public:
  /// Returns the cycle in which the whole access is complete.
  virtual Cycle access(const Access& access, AccessKind kind, Cycle start) = 0;
};

/// The part of an access that falls in one line.
struct LineRequest {
  std::uint64_t line = 0;  ///< the address divided by `global.line_bytes`
  AccessKind kind = AccessKind::load;
  std::uint32_t bytes = 0;
  std::uint32_t sectors = 0;  ///< a bit for each sector of the line that it touches
  Cycle issued = 0;           ///< of its instruction; no later request starts before this
  std::span<const std::uint64_t> atomics;  ///< the address of each operation, if it is an atomic
  Pipe* sender = nullptr;                  ///< the port that it came through, if that waits for it

  /// For a level whose queue is full: it takes the request only in `cycle`.
  void hold_sender(Cycle cycle) const {
    if (sender != nullptr) sender->occupy(cycle + 1, 0);
  }
};

/// The requests of one access: those listed, made `times` times, each time for later lines.
struct LineRequests {
  std::span<LineRequest> listed;
  std::uint64_t times = 1;
  std::uint64_t lines_apart = 0;
  std::uint64_t a_cycle = 1;  ///< so many start together

  /// Calls transfer(request, its first cycle) on each in order, and returns the latest answer.
  template <class Transfer>
  Cycle send(Cycle start, Transfer transfer) const {
    Cycle done = start;
    std::uint64_t left_in_cycle = a_cycle;
    LineRequest* request = listed.data();
    for (std::uint64_t left = listed.size() * times; left > 0; --left) {
      done = std::max(done, transfer(*request, start));
      request->line += lines_apart;
      if (++request == listed.data() + listed.size()) request = listed.data();
      if (--left_in_cycle == 0) {
        left_in_cycle = a_cycle;
        ++start;
      }
    }
    return done;
  }
};

/// A level of the global memory hierarchy. Requests come in the order of their instructions, but
/// one may start before another that came earlier and has had to wait.
class MemoryLevel : public virtual sc_core::sc_interface {
 public:
  /// Returns the cycle in which the request is complete.
  virtual Cycle transfer(const LineRequest& request, Cycle start) = 0;
  /// The same for a whole access. A level that sees many may save the host a call for each.
  virtual Cycle transfer_all(LineRequests requests, Cycle start) {
    return requests.send(start, [this](auto& request, Cycle at) { return transfer(request, at); });
  }
};

/// A cluster's banks and their crossbar.
class SharedInterface : public virtual sc_core::sc_interface {
 public:
  struct Cost {
    std::uint64_t passes = 0;
    Cycle latency = 0;
    Cycle interval = 0;   ///< until its thread's next access
    bool blocks = false;  ///< a round of a loop: the thread waits for it
  };

  /// Lists the trips that an access makes to the banks, the last first. Only a compare-and-swap
  /// loop makes more than one.
  virtual void plan(const Access& access, AccessKind kind, std::vector<Cost>& trips) = 0;
  /// Takes that many passes, and returns the cycle of the last.
  virtual Cycle pass(std::uint64_t passes, Cycle start) = 0;
  /// The part of an access past the memory's size, moved to global memory; `access` keeps the rest.
  virtual Access split_overflow(Access& access) = 0;
};

}  // namespace hdcsim
