// The use of the SystemC kernel: a fresh one for each machine, and an explicit order in a cycle.
#pragma once

#include <exception>
#include <memory>

#include <systemc>

#include "models/pipe.hpp"

namespace hdcsim {

/// Makes another kernel the current one for as long as this lives. The standard allows one
/// simulation a process; replacing it is particular to Accellera's kernel, so it is done here
/// alone.
class KernelSwitch {
 public:
  /// What SystemC keeps in globals, and a machine needs its own of.
  struct State {
    sc_core::sc_simcontext* context;
    sc_core::sc_actions on_warning;
  };

  static State current();
  explicit KernelSwitch(State other);
  ~KernelSwitch();
  KernelSwitch(const KernelSwitch&) = delete;
  KernelSwitch& operator=(const KernelSwitch&) = delete;

 private:
  State previous_;
};

/// A new SystemC kernel for as long as this lives.
class FreshKernel {
 public:
  FreshKernel();

 private:
  KernelSwitch switch_;
  std::unique_ptr<sc_core::sc_simcontext> context_;
};

/// Divides each cycle into a slot for every process, in an order that rotates with the cycle.
/// A process touches what is shared only in its slot, so no two ever act at the same time.
class Clock {
 public:
  Clock(double gigahertz, std::uint32_t processes);

  /// The last cycle that SystemC's time can express.
  [[nodiscard]] Cycle last_cycle() const { return ~Cycle{0} / period_ - 2; }

  /// True if no other process has anything to do before this one's slot in `cycle`.
  [[nodiscard]] bool is_turn(std::uint32_t process, Cycle cycle) const {
    return time_of(process, cycle) < horizon_;
  }

  /// Makes `event` fire in the process's slot in `cycle`, unless it is due earlier already.
  void schedule(sc_core::sc_event& event, std::uint32_t process, Cycle cycle);

  /// Runs `body` as a process. An exception would lose its type in the kernel, so it is kept.
  template <class Body>
  void guard(Body body) {
    try {
      resume();
      body();
    } catch (...) {
      failure_ = std::current_exception();
      sc_core::sc_pause();
    }
  }

  /// Runs until no process has anything left to do, and rethrows what any of them threw.
  void run();

 private:
  void resume();
  [[nodiscard]] std::uint64_t time_of(std::uint32_t process, Cycle cycle) const {
    return cycle * period_ + processes_.remainder(process + cycle) * slot_;
  }

  Divisor processes_;
  std::uint64_t period_;  ///< these three are in units of SystemC's time resolution
  std::uint64_t slot_;
  std::uint64_t horizon_ = 0;
  std::exception_ptr failure_;
};

}  // namespace hdcsim
