#include "models/kernel/simulation.hpp"

#include <algorithm>
#include <cmath>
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
FreshKernel::FreshKernel(double gigahertz)
    : switch_({nullptr, sc_core::SC_THROW}), context_(std::make_unique<sc_core::sc_simcontext>()) {
  sc_core::sc_curr_simcontext = context_.get();
  const double coarser = std::pow(10, std::floor(std::log10(std::max(1 / gigahertz, 1.0))));
  sc_core::sc_set_time_resolution(coarser, sc_core::SC_FS);
}

}  // namespace hdcsim
