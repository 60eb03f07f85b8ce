#include "models/memory/atomic_unit.hpp"

namespace hdcsim {
namespace {

/// A prime, so that addresses a power of two apart do not meet.
constexpr std::size_t kBusyWords = 16381;

}  // namespace

Declarations atomic_unit_declarations() {
  // clang-format off
  return {.title = "Global atomics", .place = 640, .parameters = {
    cycles_parameter("llc.atomic.latency", 8, "That an atomic takes beyond a load that hits in the last level. A miss hides it.", 0),
    real_parameter("llc.atomic.interval", 0.0625, 0.0001, 1000, "cycles", "Between operations on different addresses, over the whole machine. A lane is an operation."),
    real_parameter("llc.atomic.sector_interval", 0, 0, 1000, "cycles", "Between a slice's passes. One serves the lanes of a request that are on different words of a sector."),
    real_parameter("llc.atomic.same_interval", 4, 0, 1e6, "cycles", "Between operations on one address."),
    real_parameter("llc.atomic.float_interval", 0, 0, 1e6, "cycles", "The same for float sums, if they take longer."),
  }, .counters = {
    {"llc.atomic.operations", "lanes", "Of global atomics."},
    {"llc.atomic.wait_cycles", "cycles", "That those waited for earlier ones on their address."},
  }};
  // clang-format on
}

AtomicUnit::AtomicUnit(const Context& context)
    : shape_(context.architecture),
      places_(context.architecture),
      lane_work_(Calendar::fine(context.architecture.real("llc.atomic.interval"))),
      sector_work_(Calendar::fine(context.architecture.real("llc.atomic.sector_interval"))),
      same_interval_(context.architecture.real("llc.atomic.same_interval")),
      float_interval_(
          std::max(same_interval_, context.architecture.real("llc.atomic.float_interval"))),
      latency_(context.architecture.integer("llc.atomic.latency")),
      operations_(context.statistics.counter("llc.atomic.operations")),
      waits_(context.statistics.counter("llc.atomic.wait_cycles")) {}

Cycle AtomicUnit::operate(const LineRequest& request, Cycle arrival, Cycle at_hand) {
  busy_.resize(kBusyWords);
  operations_ += request.atomics.size();
  const Cycle start = std::max(arrival + latency_, at_hand);
  Cycle last = pipeline_.book(request.issued, start, request.atomics.size() * lane_work_);
  if (sector_work_ > 0) {
    if (slices_.empty()) slices_.assign(places_.count(), Calendar(Calendar::kFine));
    const std::uint64_t work = shape_.sector_passes(request.atomics) * sector_work_;
    last = std::max(last, slices_[places_.of(request.line)].book(request.issued, start, work));
  }
  const double interval = request.kind == AccessKind::float_add ? float_interval_ : same_interval_;
  const auto first = static_cast<double>(start);
  for (const std::uint64_t address : request.atomics) {
    BusyWord& word = busy_[address % kBusyWords];
    const double turn = word.address == address ? std::max(first, word.free) : first;
    // Of two addresses that share an entry, the one with the longer queue matters more.
    if (turn + interval >= word.free) word = {address, turn + interval};
    waits_ += static_cast<Cycle>(turn) - start;
    last = std::max(last, static_cast<Cycle>(turn));
  }
  return last;
}

}  // namespace hdcsim
