// A cluster's DMA engine: it copies rows a burst at a time while the cores go on.
#pragma once

#include <deque>
#include <optional>

#include "models/kernel/interfaces.hpp"
#include "models/kernel/unit.hpp"

namespace hdcsim {

class DmaEngine : public Unit, public Actor {
 public:
  DmaEngine(const sc_core::sc_module_name& name, const Context& context);

  void add_routes(Routes& routes) override;

 private:
  /// One end of a transfer, and how far into it the engine is.
  struct Side {
    Access rows;
    std::uint64_t row = 0;
    std::uint64_t offset = 0;

    Access take(std::uint64_t bytes);
  };

  struct Transfer {
    Side from;
    Side to;
    Cycle earliest = 0;
    Cycle done = 0;
    ThreadState* thread = nullptr;
  };

  /// One thread's transfers, which end in order.
  struct Progress {
    std::uint64_t started = 0;
    std::uint64_t timed = 0;  ///< those whose end is known
    std::deque<Cycle> ends;   ///< of the latest of those
    std::optional<std::uint64_t> awaited;
  };

  Wait start(const Record& record, Cycle cycle, ThreadState& thread);
  Wait wait_for(const Record& record, Cycle cycle, ThreadState& thread);
  void finish(ThreadState& thread, Cycle end);
  void resume(ThreadState& thread, Cycle earliest);
  void act() override;
  void send_burst(Transfer& transfer, Cycle now);
  Cycle touch(Access access, AccessKind kind, Cycle now, Cycle data_ready);

  Link<SharedInterface> shared_{"shared"};
  Link<GlobalInterface> global_{"global"};
  Cause cause_ = cause_named("dma");
  Clock& clock_;
  std::uint32_t actor_;
  std::deque<Transfer> transfers_;
  Cycle now_ = 0;
  Pipe engine_;
  Queue in_flight_;
  Divisor width_;
  std::uint64_t burst_bytes_;
  Cycle latency_;
  std::vector<SharedInterface::Cost> trips_;
  std::uint64_t& bytes_;
};

}  // namespace hdcsim
