// A cluster's DMA engine: it copies rows a burst at a time while the cores go on.
#pragma once

#include <deque>
#include <functional>

#include "models/kernel/context.hpp"
#include "models/kernel/interfaces.hpp"

namespace hdcsim {

class DmaInterface : public virtual sc_core::sc_interface {
 public:
  /// Queues a transfer. `finished` is later told the cycle, still to come, in which it ends.
  virtual void start(const Record& record, Cycle cycle, std::function<void(Cycle)> finished) = 0;
};

class DmaEngine : public sc_core::sc_module, public DmaInterface, public Actor {
 public:
  sc_core::sc_port<SharedInterface> shared{"shared"};
  sc_core::sc_port<GlobalInterface> global{"global"};

  DmaEngine(const sc_core::sc_module_name& name, const Context& context, std::uint32_t actor);

  void start(const Record& record, Cycle cycle, std::function<void(Cycle)> finished) override;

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
    std::function<void(Cycle)> finished;
  };

  void act() override;
  void send_burst(Transfer& transfer, Cycle now);
  Cycle touch(Access access, AccessKind kind, Cycle now, Cycle data_ready);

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
