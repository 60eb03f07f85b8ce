#include "models/units/load_store/load_store_unit.hpp"

#include "models/physical/bill.hpp"

namespace hdcsim {
namespace {

constexpr Access kNothing;

Cost cost(const Bill& bill) {
  const double width = bill.size("load_store.load_bytes") + bill.size("load_store.store_bytes");
  const double accesses = bill.count("load_store.loads") + bill.count("load_store.stores") +
                          bill.count("load_store.atomics");
  return {
      accesses * bill.price("energy.add"),
      bill.cores * (bill.port_area(width) + bill.queue_area(bill.size("load_store.in_flight")))};
}

}  // namespace

Declarations load_store_unit() {
  // clang-format off
  return {.title = "Load/store unit", .place = 60, .parameters = {
    integer_parameter("load_store.load_bytes", 128, 1, 1 << 20, "bytes a cycle", "That a core's port carries for loads."),
    integer_parameter("load_store.store_bytes", 128, 1, 1 << 20, "bytes a cycle", "That it carries for stores and atomics."),
    integer_parameter("load_store.in_flight", 32, 1, 4096, "accesses", "That a core may have begun and not finished."),
    cycles_parameter("load_store.shared_interval", 1, "The least for which a shared access holds the port."),
    cycles_parameter("load_store.pass_interval", 1, "Between the shared-memory passes of one core."),
  }, .counters = {
    {"load_store.busy_cycles", "cycles", "In which a port was occupied."},
    {"load_store.loads", "instructions", "That read memory."},
    {"load_store.stores", "instructions", "That wrote memory."},
    {"load_store.atomics", "instructions", "That did both."},
  }, .causes = {
    {"load_store_busy", "waited for its load/store port to be free"},
  }, .work = Work::accesses, .ideals = {
    {.name = "load_store", .description = "Ports that take any access in one beat", .signs = {"load_store.busy_cycles"},
     .fastest = {"load_store."}, .largest = {"load_store.load_bytes", "load_store.store_bytes", "load_store.in_flight"}},
  }, .costs = {{"load_store", cost}}, .in_core = build_unit<LoadStoreUnit>};
  // clang-format on
}

void LoadStoreUnit::add_routes(Routes& routes) {
  Route route{.gate = &gate_, .shared = true};
  route.operands = [](const Instruction& next, ThreadState& thread, Wait wait) {
    wait.extend(thread.next_access);
    return thread.scoreboard.operands(next, wait);
  };
  for (const auto& [name, kind] : kAccessClasses) {
    route.execute = [this, of = kind](const Record& record, Cycle start, ThreadState& thread) {
      return access(record.access, of, start, &thread, nullptr);
    };
    routes.add({name}, route);
  }
  next_round_ = route;
  next_round_.repeats = true;
  next_round_.execute = [this](const Record&, Cycle start, ThreadState& thread) {
    return finish(trip(start, 1, thread.notes<Rounds>(), &thread));
  };
}

Wait LoadStoreUnit::access(const Access& access, AccessKind kind, Cycle start, ThreadState* thread,
                           const Divisor* most_bytes) {
  const bool loads = kind == AccessKind::load;
  ++(loads ? loads_ : kind == AccessKind::store ? stores_ : atomics_);
  const std::uint64_t bytes = access.total_bytes();
  const Cycle beats = std::max<Cycle>({(loads ? load_bytes_ : store_bytes_).up(bytes),
                                       most_bytes != nullptr ? most_bytes->up(bytes) : 0, 1});
  start = std::max(start, gate_.until);
  if (access.space == Space::global) return send(kNothing, access, kind, start, beats, thread);
  if (!may_overflow_) return send(access, kNothing, kind, start, beats, thread);
  Access near = access;
  const Access far = shared_->split_overflow(near);
  return send(near, far, kind, start, beats, thread);
}

Wait LoadStoreUnit::send(const Access& near, const Access& far, AccessKind kind, Cycle start,
                         Cycle beats, ThreadState* thread) {
  Wait done;
  if (near.pieces() > 0) {
    shared_->plan(near, kind, planned_);
    done = trip(start, beats, planned_, thread);
    if (!planned_.empty()) thread->notes<Rounds>().swap(planned_);
  } else {
    done = {port_.occupy(start, beats) + beats, busy_cause_};
  }
  if (far.pieces() > 0)
    done = {std::max(done.until, global_->access(far, kind, start)), global_cause_};
  return finish(done);
}

Wait LoadStoreUnit::trip(Cycle start, Cycle beats, Rounds& rounds, ThreadState* thread) {
  const SharedInterface::Cost round = rounds.back();
  rounds.pop_back();
  port_.occupy(start, std::max({beats, round.passes * pass_interval_, shared_interval_}));
  const Cycle own_pace = start + std::max(beats - 1, (round.passes - 1) * pass_interval_);
  const Cycle ready = std::max(own_pace, shared_->pass(round.passes, start)) + round.latency;
  if (thread != nullptr) {
    thread->next_access.extend({start + round.interval, busy_cause_});
    if (round.blocks) thread->hold = ready;
    if (!rounds.empty()) thread->again = &next_round_;
  }
  return {ready, shared_cause_};
}

Wait LoadStoreUnit::finish(const Wait& done) {
  in_flight_.push(done);
  gate_ = port_.free();
  gate_.extend(in_flight_.room());
  return done;
}

Cycle LoadStoreUnit::move_state(std::uint64_t bytes, Cycle start) {
  port_.occupy(start, load_bytes_.up(bytes));
  gate_.extend({port_.free().until, spill_cause_});
  return port_.free().until;
}

}  // namespace hdcsim
