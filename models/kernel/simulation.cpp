#include "models/kernel/simulation.hpp"

#include <cmath>
#include <stdexcept>
#include <utility>

// The library refers to sc_main, though it is never called when a program has its own main.
extern "C" [[gnu::weak]] int sc_main(int /*argc*/, char** /*argv*/) { return 1; }

namespace hdcsim {
namespace {

/// Returns the state that it replaces.
KernelSwitch::State enter(KernelSwitch::State state) {
  return {std::exchange(sc_core::sc_curr_simcontext, state.context),
          sc_core::sc_report_handler::set_actions(sc_core::SC_WARNING, state.on_warning)};
}

}  // namespace

KernelSwitch::State KernelSwitch::current() {
  // SystemC tells its action on a warning only when that is changed.
  const KernelSwitch probe({});
  return probe.previous_;
}

KernelSwitch::KernelSwitch(State other) : previous_(enter(other)) {}
KernelSwitch::~KernelSwitch() { enter(previous_); }

// SystemC prints warnings among our results, and any of them would be a bug of ours.
FreshKernel::FreshKernel()
    : switch_({nullptr, sc_core::SC_THROW}), context_(std::make_unique<sc_core::sc_simcontext>()) {
  sc_core::sc_curr_simcontext = context_.get();
  sc_core::sc_set_time_resolution(1, sc_core::SC_FS);
}

Clock::Clock(double gigahertz, std::uint32_t processes)
    : processes_(processes),
      period_(std::max<std::uint64_t>(sc_core::sc_time(1 / gigahertz, sc_core::SC_NS).value(),
                                      processes)),
      slot_(period_ / processes) {}

void Clock::resume() {
  horizon_ = (sc_core::sc_time_stamp() + sc_core::sc_time_to_pending_activity()).value();
}

void Clock::schedule(sc_core::sc_event& event, std::uint32_t process, Cycle cycle) {
  const std::uint64_t time = time_of(process, std::min(cycle, last_cycle()));
  const std::uint64_t now = sc_core::sc_time_stamp().value();
  if (time < now) throw std::logic_error("an event was scheduled in the past");
  horizon_ = std::min(horizon_, time);
  event.notify(sc_core::sc_time::from_value(time - now));
}

void Clock::run() {
  // Starting with nothing to do draws a warning, so a first call only completes elaboration.
  sc_core::sc_get_curr_simcontext()->initialize(true);
  if (sc_core::sc_pending_activity()) sc_core::sc_start();
  if (failure_) std::rethrow_exception(failure_);
}

}  // namespace hdcsim
