#include "models/units/load_store/load_store_unit.hpp"

#include "models/physical/bill.hpp"

namespace hdcsim {
namespace {

constexpr Access kNothing;
constexpr std::array kMovedBytes{"load_store.loaded_bytes", "load_store.stored_bytes"};

void describe_port(Bill& bill) {
  const double bits =
      8 * (bill.size("load_store.load_bytes") + bill.size("load_store.store_bytes"));
  const Circuit bookkeeping = bill.adder(64) + bill.queue(bill.size("load_store.in_flight"));
  // A byte is turned to its place in the word, and waits in a register.
  const Circuit byte = bill.muxes(8, 4) + bill.flip_flops(8);
  for (const char* kind : {"loads", "stores", "atomics"})
    bill.charge(std::string("load_store.") + kind, bookkeeping.picojoules);
  for (const char* bytes : kMovedBytes) bill.charge(bytes, byte.picojoules);
  bill.in_each_core(bookkeeping + bits / 8 * byte +
                    bill.within("load_store.global_interval", bill.counter(4), 0));
}

/// Between the cores and their cluster's memories.
void describe_cluster_wires(Bill& bill) {
  const Circuit byte = bill.wires(8, bill.cluster_mm);
  for (const char* bytes : kMovedBytes) bill.charge(bytes, byte.picojoules);
  bill.in_each_core((bill.size("load_store.load_bytes") + bill.size("load_store.store_bytes")) *
                    byte);
}

}  // namespace

Declarations load_store_unit() {
  // clang-format off
  return {.title = "Load/store unit", .place = 60, .parameters = {
    integer_parameter("load_store.load_bytes", 128, 1, 1 << 20, "bytes a cycle", "That a core's port carries for loads."),
    integer_parameter("load_store.store_bytes", 128, 1, 1 << 20, "bytes a cycle", "That it carries for stores and atomics."),
    integer_parameter("load_store.in_flight", 32, 1, 4096, "accesses", "That a core may have begun and not finished."),
    cycles_parameter("load_store.shared_interval", 1, "The least for which a shared access holds the port."),
    cycles_parameter("load_store.global_interval", 1, "The same for a global access."),
    cycles_parameter("load_store.pass_interval", 1, "Between the shared-memory passes of one core."),
  }, .counters = {
    {"load_store.busy_cycles", "cycles", "In which a port was occupied."},
    {"load_store.loads", "instructions", "That read memory."},
    {"load_store.stores", "instructions", "That wrote memory."},
    {"load_store.atomics", "instructions", "That did both."},
    {"load_store.loaded_bytes", "bytes", "That came in through the ports."},
    {"load_store.stored_bytes", "bytes", "That went out, for stores and atomics."},
  }, .causes = {
    {"load_store_busy", "waited for its load/store port to be free"},
  }, .work = Work::accesses, .ideals = {
    {.name = "load_store", .description = "Ports that take any access in one beat", .signs = {"load_store.busy_cycles"},
     .fastest = {"load_store."}, .largest = {"load_store.load_bytes", "load_store.store_bytes", "load_store.in_flight"}},
  }, .costs = {{"load_store", describe_port}, {"cluster_wires", describe_cluster_wires}}, .in_core = build_unit<LoadStoreUnit>};
  // clang-format on
}

void LoadStoreUnit::add_routes(Routes& routes) {
  Route route{.gate = &gate_, .shared = true, .only_its_address = true};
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
  (loads ? loaded_bytes_ : stored_bytes_) += bytes;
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
    done = {port_.occupy(start, std::max(beats, global_interval_)) + beats, busy_cause_};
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

}  // namespace hdcsim
