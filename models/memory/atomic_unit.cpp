#include "models/memory/atomic_unit.hpp"

#include <cmath>

namespace hdcsim {
namespace {

constexpr std::uint32_t kWorkACycle = 1 << 16;
/// A prime, so that addresses a power of two apart do not meet.
constexpr std::size_t kBusyWords = 16381;

}  // namespace

Declarations atomic_unit_declarations() {
  // clang-format off
  return {.title = "Global atomics", .place = 640, .parameters = {
    cycles_parameter("llc.atomic.latency", 8, "That an atomic takes beyond a load from the last level.", 0),
    real_parameter("llc.atomic.interval", 0.0625, 0.0001, 1000, "cycles", "Between operations on different addresses, over the whole machine. A lane is an operation."),
    cycles_parameter("llc.atomic.same_interval", 4, "Between operations on one address.", 0),
  }, .counters = {
    {"llc.atomic.operations", "lanes", "Of global atomics."},
    {"llc.atomic.wait_cycles", "cycles", "That those waited for earlier ones on their address."},
  }};
  // clang-format on
}

AtomicUnit::AtomicUnit(const Context& context)
    : pipeline_(kWorkACycle),
      work_(std::llround(context.architecture.real("llc.atomic.interval") * kWorkACycle)),
      same_interval_(context.architecture.integer("llc.atomic.same_interval")),
      latency_(context.architecture.integer("llc.atomic.latency")),
      operations_(context.statistics.counter("llc.atomic.operations")),
      waits_(context.statistics.counter("llc.atomic.wait_cycles")) {}

Cycle AtomicUnit::operate(const LineRequest& request, Cycle start) {
  busy_.resize(kBusyWords);
  operations_ += request.atomics.size();
  Cycle last = pipeline_.book(request.issued, start, request.atomics.size() * work_);
  for (const std::uint64_t address : request.atomics) {
    BusyWord& word = busy_[address % kBusyWords];
    const Cycle turn = word.address == address ? std::max(start, word.free) : start;
    // Of two addresses that share an entry, the one with the longer queue matters more.
    if (turn + same_interval_ >= word.free) word = {address, turn + same_interval_};
    waits_ += turn - start;
    last = std::max(last, turn);
  }
  return last + latency_;
}

}  // namespace hdcsim
