#include "models/machine/barrier.hpp"

#include "models/kernel/declarations.hpp"
#include "models/machine/core.hpp"

namespace hdcsim {

Declarations barrier_declarations() {
  // clang-format off
  return {"Barrier", {
    cycles_parameter("barrier.interval", 1, "To count each arrival.", 0),
    cycles_parameter("barrier.latency", 8, "From counting the last arrival until the threads go on."),
  }, {
    {"barrier.releases", "barriers", "At which a whole group met."},
  }};
  // clang-format on
}

Barrier::Barrier(const sc_core::sc_module_name& name, const Context& context)
    : sc_module(name),
      interval_(context.architecture.integer("barrier.interval")),
      latency_(context.architecture.integer("barrier.latency")),
      releases_(context.statistics.counter("barrier.releases")) {}

void Barrier::arrive(HardwareThread& thread, Cycle cycle) {
  free_ = std::max(free_, cycle) + interval_;
  ResidentGroup& group = *thread.group;
  group.at_barrier.push_back(&thread);
  if (group.at_barrier.size() < group.threads.size()) return;
  ++releases_;
  for (HardwareThread* waiting : group.at_barrier)
    waiting->core->unblock(*waiting, {free_ + latency_, Cause::barrier});
  group.at_barrier.clear();
}

}  // namespace hdcsim
