// The adder tree that turns many lanes or bits into few values.
#pragma once

#include "models/units/simd/simd_unit.hpp"

namespace hdcsim {

class ReductionTree : public sc_core::sc_module, public ExecutionUnit {
 public:
  sc_core::sc_port<SimdInterface> multipliers{"multipliers"};
  sc_core::sc_port<ExecutionUnit> memory{"memory"};
  sc_core::sc_port<SharedInterface> crossbar{"crossbar"};

  ReductionTree(const sc_core::sc_module_name& name, const Context& context);

  [[nodiscard]] const Wait& gate(Timing /*timing*/) const override { return pipe_.free(); }
  [[nodiscard]] bool is_shared(Timing timing) const override {
    return timing == Timing::search || crossbar_passes_ > 0;
  }
  Completion execute(const Record& record, Cycle start) override;

 private:
  Pipe pipe_;
  Divisor width_;
  Cycle interval_;
  Cycle latency_;
  Cycle level_latency_;
  std::uint64_t crossbar_passes_;
  std::uint64_t& bits_;
};

}  // namespace hdcsim
