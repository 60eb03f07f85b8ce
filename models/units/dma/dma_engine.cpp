#include "models/units/dma/dma_engine.hpp"

#include <utility>

#include "models/kernel/declarations.hpp"

namespace hdcsim {

Declarations dma_declarations() {
  // clang-format off
  return {"DMA", {
    integer_parameter("dma.bytes_per_cycle", 128, 1, 1 << 20, "bytes", "That a cluster's engine can move."),
    integer_parameter("dma.burst_bytes", 512, 1, 1 << 20, "bytes", "The most in one burst. A burst never crosses the end of a row."),
    integer_parameter("dma.in_flight", 64, 1, 4096, "bursts", "That may have begun and not finished."),
    cycles_parameter("dma.latency", 10, "From `dma.copy` to its first burst."),
  }, {
    {"dma.busy_cycles", "cycles", "In which an engine was sending bursts."},
    {"dma.bytes", "bytes", "Copied."},
  }};
  // clang-format on
}

DmaEngine::DmaEngine(const sc_core::sc_module_name& name, const Context& context,
                     std::uint32_t actor)
    : sc_module(name),
      clock_(context.clock),
      actor_(actor),
      engine_(Cause::dma, context.statistics.add_unit("dma")),
      in_flight_(context.architecture.integer("dma.in_flight")),
      width_(context.architecture.integer("dma.bytes_per_cycle")),
      burst_bytes_(context.architecture.integer("dma.burst_bytes")),
      latency_(context.architecture.integer("dma.latency")),
      bytes_(context.statistics.counter("dma.bytes")) {
  clock_.attach(actor, *this);
}

Access DmaEngine::Side::take(std::uint64_t bytes) {
  const Access burst{
      .space = rows.space, .rows = 1, .bytes = bytes, .address = rows.piece(row) + offset};
  offset += bytes;
  if (offset == rows.bytes) {
    offset = 0;
    ++row;
  }
  return burst;
}

void DmaEngine::start(const Record& record, Cycle cycle, std::function<void(Cycle)> finished) {
  if (transfers_.empty()) clock_.schedule(actor_, cycle + latency_);
  transfers_.push_back(
      {{record.access}, {record.destination}, cycle + latency_, 0, std::move(finished)});
}

void DmaEngine::act() {
  while (!transfers_.empty()) {
    Transfer& transfer = transfers_.front();
    const Cycle now =
        std::max({transfer.earliest, engine_.free().until, in_flight_.room().until, now_});
    if (!clock_.is_turn(actor_, now)) return clock_.schedule(actor_, now);
    now_ = now;
    if (transfer.from.row < transfer.from.rows.rows) send_burst(transfer, now);
    if (transfer.from.row == transfer.from.rows.rows) {
      transfer.finished(std::max({transfer.done, engine_.free().until, now + 1}));
      transfers_.pop_front();
    }
  }
}

void DmaEngine::send_burst(Transfer& transfer, Cycle now) {
  const std::uint64_t bytes =
      std::min({burst_bytes_, transfer.from.rows.bytes - transfer.from.offset,
                transfer.to.rows.bytes - transfer.to.offset});
  const Cycle read = touch(transfer.from.take(bytes), AccessKind::load, now, now);
  const Cycle written = touch(transfer.to.take(bytes), AccessKind::store, now, read);
  engine_.occupy(now, width_.up(bytes));
  in_flight_.push({written, Cause::dma});
  transfer.done = std::max(transfer.done, written);
  bytes_ += bytes;
}

// A write takes its turn at the banks or the port now, and its latency once the data is there.
// Booking the turn ahead would keep the cores out until then.
Cycle DmaEngine::touch(Access access, AccessKind kind, Cycle now, Cycle data_ready) {
  const Access far =
      access.space == Space::global ? std::exchange(access, {}) : shared->split_overflow(access);
  Cycle done = far.pieces() > 0 ? global->access(far, kind, now) : now;
  if (access.pieces() > 0) {
    trips_.clear();
    shared->plan(access, kind, trips_);
    done = std::max(done, shared->pass(trips_[0].passes, now) + trips_[0].latency);
  }
  return done + (data_ready - now);
}

}  // namespace hdcsim
