// The use of the SystemC kernel: a fresh one for each machine.
#pragma once

#include <memory>

#include <systemc>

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
  /// Its unit of time is coarser for a slow clock, so that as many cycles fit in 64 bits.
  explicit FreshKernel(double gigahertz = 1);

 private:
  KernelSwitch switch_;
  std::unique_ptr<sc_core::sc_simcontext> context_;
};

}  // namespace hdcsim
