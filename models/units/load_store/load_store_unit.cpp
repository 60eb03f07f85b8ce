#include "models/units/load_store/load_store_unit.hpp"

#include "models/kernel/declarations.hpp"

namespace hdcsim {
namespace {

constexpr Access kNothing;

AccessKind kind_of(Timing timing) {
  // clang-format off
  switch (timing) {
    case Timing::store:
    case Timing::tile_store:   return AccessKind::store;
    case Timing::atomic:       return AccessKind::atomic;
    case Timing::atomic_count: return AccessKind::count;
    case Timing::atomic_swap:  return AccessKind::swap;
    case Timing::atomic_float: return AccessKind::float_add;
    default:                   return AccessKind::load;
  }
  // clang-format on
}

/// A tile transfer goes at the rate of the narrower of its two ports.
Divisor width_of(const Architecture& architecture, Timing timing) {
  const std::string direction = kind_of(timing) == AccessKind::load ? "load_bytes" : "store_bytes";
  const std::uint64_t port = architecture.integer("load_store." + direction);
  if (timing < Timing::tile_load || architecture.choice("tile.placement") == "none")
    return Divisor(port);
  return Divisor(std::min(port, architecture.integer("tile." + direction)));
}

}  // namespace

Declarations load_store_declarations() {
  // clang-format off
  return {"Load/store unit", {
    integer_parameter("load_store.load_bytes", 128, 1, 1 << 20, "bytes a cycle", "That a core's port carries for loads."),
    integer_parameter("load_store.store_bytes", 128, 1, 1 << 20, "bytes a cycle", "That it carries for stores and atomics."),
    integer_parameter("load_store.in_flight", 32, 1, 4096, "accesses", "That a core may have begun and not finished."),
    cycles_parameter("load_store.shared_interval", 1, "The least for which a shared access holds the port."),
    cycles_parameter("load_store.pass_interval", 1, "Between the shared-memory passes of one core."),
  }, {
    {"load_store.busy_cycles", "cycles", "In which a port was occupied."},
    {"load_store.loads", "instructions", "That read memory."},
    {"load_store.stores", "instructions", "That wrote memory."},
    {"load_store.atomics", "instructions", "That did both."},
  }};
  // clang-format on
}

LoadStoreUnit::LoadStoreUnit(const sc_core::sc_module_name& name, const Context& context)
    : sc_module(name),
      port_(Cause::load_store_busy, context.statistics.add_unit("load_store")),
      in_flight_(context.architecture.integer("load_store.in_flight")),
      pass_interval_(context.architecture.integer("load_store.pass_interval")),
      shared_interval_(context.architecture.integer("load_store.shared_interval")),
      load_bytes_(context.architecture.integer("load_store.load_bytes")) {
  for (std::size_t i = 0; i < passages_.size(); ++i) {
    const auto timing = static_cast<Timing>(kFirstClass + i);
    const AccessKind kind = kind_of(timing);
    const char* counter = kind == AccessKind::load    ? "load_store.loads"
                          : kind == AccessKind::store ? "load_store.stores"
                                                      : "load_store.atomics";
    passages_[i] = {width_of(context.architecture, timing), &context.statistics.counter(counter),
                    kind};
  }
}

[[gnu::flatten]] Completion LoadStoreUnit::begin(const Record& record, Cycle start, Trips& trips) {
  const Passage& way =
      passages_[static_cast<std::size_t>(record.instruction->timing) - kFirstClass];
  ++*way.count;
  const Access& access = record.access;
  const Cycle beats = std::max<Cycle>(way.width.up(access.total_bytes()), 1);
  start = std::max(start, gate_.until);
  if (access.space == Space::global) return send(kNothing, access, way.kind, start, beats, trips);
  if (!may_overflow_) return send(access, kNothing, way.kind, start, beats, trips);
  Access near = access;
  const Access far = shared->split_overflow(near);
  return send(near, far, way.kind, start, beats, trips);
}

Completion LoadStoreUnit::send(const Access& near, const Access& far, AccessKind kind, Cycle start,
                               Cycle beats, Trips& trips) {
  Completion done;
  if (near.pieces() > 0) {
    shared->plan(near, kind, trips);
    done = trip(start, beats, trips);
  } else {
    done.ready = {port_.occupy(start, beats) + beats, Cause::load_store_busy};
  }
  if (far.pieces() > 0)
    done.ready = {std::max(done.ready.until, global->access(far, kind, start)),
                  Cause::global_memory};
  return finish(done);
}

Completion LoadStoreUnit::trip(Cycle start, Cycle beats, Trips& trips) {
  const SharedInterface::Cost cost = trips.back();
  trips.pop_back();
  port_.occupy(start, std::max({beats, cost.passes * pass_interval_, shared_interval_}));
  const Cycle own_pace = start + std::max(beats - 1, (cost.passes - 1) * pass_interval_);
  const Cycle ready = std::max(own_pace, shared->pass(cost.passes, start)) + cost.latency;
  return {{ready, Cause::shared_memory}, cost.blocks ? ready : 0, start + cost.interval};
}

Completion LoadStoreUnit::finish(const Completion& done) {
  in_flight_.push(done.ready);
  gate_ = port_.free();
  gate_.extend(in_flight_.room());
  return done;
}

Cycle LoadStoreUnit::move_state(std::uint64_t bytes, Cycle start) {
  port_.occupy(start, load_bytes_.up(bytes));
  gate_.extend({port_.free().until, Cause::spill});
  return port_.free().until;
}

}  // namespace hdcsim
