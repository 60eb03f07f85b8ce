// A cluster's barrier unit. It counts arrivals one at a time.
#pragma once

#include "models/kernel/context.hpp"
#include "models/machine/hardware_thread.hpp"

namespace hdcsim {

class Barrier : public sc_core::sc_module, public BarrierInterface {
 public:
  Barrier(const sc_core::sc_module_name& name, const Context& context);

  void arrive(HardwareThread& thread, Cycle cycle) override;

 private:
  Cycle interval_;
  Cycle latency_;
  Cycle free_ = 0;
  std::uint64_t& releases_;
};

}  // namespace hdcsim
