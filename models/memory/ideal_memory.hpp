// Global memory with one latency, and no limit on its bandwidth but the clusters' ports.
#pragma once

#include "models/kernel/context.hpp"
#include "models/kernel/declarations.hpp"
#include "models/kernel/interfaces.hpp"

namespace hdcsim {

Declarations ideal_memory_declarations();

class IdealMemory : public sc_core::sc_module, public MemoryLevel {
 public:
  IdealMemory(const sc_core::sc_module_name& name, const Context& context);

  Cycle transfer(const LineRequest& /*request*/, Cycle start) override { return start + latency_; }

 private:
  Cycle latency_;
};

}  // namespace hdcsim
