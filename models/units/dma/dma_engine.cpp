// A cluster's DMA engine: it copies rows a burst at a time while the cores go on.
#include <deque>
#include <optional>
#include <utility>

#include "models/kernel/interfaces.hpp"
#include "models/kernel/unit.hpp"
#include "models/physical/bill.hpp"
#include "models/units/dma/dma_by_core.hpp"

namespace hdcsim {
namespace {

class DmaEngine : public Unit, public Actor {
 public:
  using Unit::Unit;

  void add_routes(Routes& routes) override;
  void begin_launch(const LaunchSource& source) override { program_ = &source.program; }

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
    const Instruction* instruction = nullptr;
  };

  /// One thread's transfers, which end in order.
  struct Progress {
    std::uint64_t started = 0;
    std::uint64_t timed = 0;  ///< those whose end is known
    std::deque<Cycle> ends;   ///< of the latest of those
    std::optional<std::uint64_t> awaited;
  };

  const Program* program_ = nullptr;

  Wait start(const Record& record, Cycle cycle, ThreadState& thread);
  Wait wait_for(const Record& record, Cycle cycle, ThreadState& thread);
  void finish(ThreadState& thread, Cycle end);
  void resume(ThreadState& thread, Cycle earliest);
  void act() override;
  void send_burst(Transfer& transfer, Cycle now);
  Cycle touch(Access access, AccessKind kind, Cycle now, Cycle data_ready);

  Link<SharedInterface> shared_{"shared"};
  Link<GlobalInterface> global_{"global"};
  std::uint32_t seat_ = context_.clock.attach(context_.actor, context_.cluster, *this);
  Cause cause_ = cause_named("dma");
  std::deque<Transfer> transfers_;
  Cycle now_ = 0;
  Pipe engine_{add_unit("dma")};
  Queue in_flight_{integer("dma.in_flight")};
  Divisor width_{integer("dma.bytes_per_cycle")};
  std::uint64_t burst_bytes_ = integer("dma.burst_bytes");
  Cycle latency_ = integer("dma.latency");
  std::vector<SharedInterface::Cost> trips_;
  std::uint64_t& bytes_ = counter("dma.bytes");
};

bool has_engine(const Architecture& architecture) {
  return architecture.integer("dma.bytes_per_cycle") > 0;
}

void describe_engine(Bill& bill) {
  if (!has_engine(bill.architecture)) return;
  const double width = bill.size("dma.bytes_per_cycle");
  const double in_flight = bill.size("dma.in_flight");
  const Memory buffer = bill.memory(in_flight * bill.size("dma.burst_bytes"), 8 * width);
  const Circuit way = bill.wires(8 * width, bill.cluster_mm) + bill.flip_flops(8 * width);
  bill.charge("dma.bytes", (buffer.picojoules + buffer.write_picojoules + way.picojoules) / width);
  const double across = bill.wires(1, bill.cluster_mm).nanoseconds;
  bill.in_each_cluster(buffer + way + bill.queue(in_flight) +
                       bill.within("dma.latency", 2 * bill.adder(64), 128, across));
}

std::unique_ptr<Unit> build_engine(const char* name, const Context& context) {
  return has_engine(context.architecture) ? build_unit<DmaEngine>(name, context) : nullptr;
}

std::unique_ptr<Unit> build_stand_in(const char* name, const Context& context) {
  return has_engine(context.architecture) ? nullptr : build_unit<DmaByCore>(name, context);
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

void DmaEngine::add_routes(Routes& routes) {
  routes.add({"dma"}, {.shared = true, .execute = std::bind_front(&DmaEngine::start, this)});
  routes.add(
      {"dma_wait"},
      {.shared = true, .parks = true, .execute = std::bind_front(&DmaEngine::wait_for, this)});
}

Wait DmaEngine::start(const Record& record, Cycle cycle, ThreadState& thread) {
  ++thread.notes<Progress>().started;
  thread.begin_work();
  if (transfers_.empty()) context_.clock.schedule(seat_, cycle + latency_);
  transfers_.push_back(
      {{record.access}, {record.destination}, cycle + latency_, 0, &thread, record.instruction});
  return {cycle + 1, cause_};
}

// The newest `record.results` transfers may go on.
Wait DmaEngine::wait_for(const Record& record, Cycle cycle, ThreadState& thread) {
  auto& progress = thread.notes<Progress>();
  progress.awaited = progress.started - std::min<std::uint64_t>(record.results, progress.started);
  resume(thread, cycle + 1);
  return {};
}

void DmaEngine::finish(ThreadState& thread, Cycle end) {
  auto& progress = thread.notes<Progress>();
  if (!progress.ends.empty()) end = std::max(end, progress.ends.back());
  progress.ends.push_back(end);
  if (progress.ends.size() > kMaxUnawaited + 1) progress.ends.pop_front();
  ++progress.timed;
  resume(thread, end);
  thread.end_work(end);
}

void DmaEngine::resume(ThreadState& thread, Cycle earliest) {
  auto& progress = thread.notes<Progress>();
  if (!progress.awaited || *progress.awaited > progress.timed) return;
  const std::uint64_t later = progress.timed - *progress.awaited;
  progress.awaited.reset();
  if (later < progress.ends.size()) earliest = std::max(earliest, progress.ends.rbegin()[later]);
  thread.wake({earliest, cause_});
}

void DmaEngine::act() {
  while (!transfers_.empty()) {
    Transfer& transfer = transfers_.front();
    const Cycle now =
        std::max({transfer.earliest, engine_.free().until, in_flight_.room().until, now_});
    if (!context_.clock.is_turn(seat_, now)) return context_.clock.schedule(seat_, now);
    now_ = now;
    try {
      if (transfer.from.row < transfer.from.rows.rows) send_burst(transfer, now);
    } catch (const Unfit& unfit) {
      throw unfit.at(context_.architecture, program_->source_of(*transfer.instruction));
    }
    if (transfer.from.row == transfer.from.rows.rows) {
      finish(*transfer.thread, std::max({transfer.done, engine_.free().until, now + 1}));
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
  in_flight_.push({written});
  transfer.done = std::max(transfer.done, written);
  bytes_ += bytes;
  for (MachineObserver* observer : context_.options.observers)
    observer->worked_for(*transfer.instruction);
}

// A write takes its turn at the banks or the port now, and its latency once the data is there.
// Booking the turn ahead would keep the cores out until then.
Cycle DmaEngine::touch(Access access, AccessKind kind, Cycle now, Cycle data_ready) {
  const Access far =
      access.space == Space::global ? std::exchange(access, {}) : shared_->split_overflow(access);
  Cycle done = far.pieces() > 0 ? global_->access(far, kind, now) : now;
  if (access.pieces() > 0) {
    trips_.clear();
    shared_->plan(access, kind, trips_);
    done = std::max(done, shared_->pass(trips_[0].passes, now) + trips_[0].latency);
  }
  return done + (data_ready - now);
}

}  // namespace

Declarations dma_unit() {
  // clang-format off
  return {.title = "DMA", .place = 90, .parameters = {
    integer_parameter("dma.bytes_per_cycle", 128, 0, 1 << 20, "bytes", "That a cluster's engine can move; 0 for none, and the cores then copy."),
    integer_parameter("dma.burst_bytes", 512, 1, 1 << 20, "bytes", "The most in one burst. A burst never crosses the end of a row."),
    integer_parameter("dma.in_flight", 64, 1, 4096, "bursts", "That may have begun and not finished."),
    cycles_parameter("dma.latency", 10, "From `dma.copy` to its first burst."),
  }, .counters = {
    {"dma.busy_cycles", "cycles", "In which an engine was sending bursts."},
    {"dma.bytes", "bytes", "Copied."},
  }, .causes = {
    {"dma", "waited for a DMA transfer"},
  }, .ideals = {
    {.name = "dma", .description = "An engine that sends a burst every cycle", .signs = {"dma.bytes"},
     .fastest = {"dma."}, .largest = {"dma.bytes_per_cycle", "dma.in_flight"}},
  }, .costs = {{"dma", describe_engine}}, .in_core = build_stand_in, .in_cluster = build_engine, .acts = true};
  // clang-format on
}

}  // namespace hdcsim
