// The adder tree that turns many lanes or bits into few values.
#pragma once

#include "models/units/load_store/load_store_unit.hpp"
#include "models/units/simd/simd_unit.hpp"

namespace hdcsim {

class ReductionTree : public Unit {
 public:
  ReductionTree(const sc_core::sc_module_name& name, const Context& context);

  void add_routes(Routes& routes) override;

 private:
  /// Sums `vectors` vectors, `inputs` elements at a time. Their last beat is there at `data`.
  Wait sum(const Record& record, std::uint64_t vectors, std::uint64_t inputs, Cycle start,
           const Wait& data = {});

  Link<SimdInterface> multipliers_{"multipliers"};
  Link<LoadStoreInterface> memory_{"memory"};
  Link<SharedInterface> crossbar_{"crossbar"};
  Cause cause_ = cause_named("reduction");
  Pipe pipe_;
  Divisor width_;
  Cycle interval_;
  Cycle latency_;
  Cycle level_latency_;
  std::uint64_t crossbar_passes_;
  std::uint64_t& bits_;
};

}  // namespace hdcsim
