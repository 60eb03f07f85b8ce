// A core's side of tile work: its queue of multiplies, and what fills and empties tile registers.
#pragma once

#include <optional>

#include "models/units/load_store/load_store_unit.hpp"
#include "models/units/simd/simd_unit.hpp"
#include "models/units/tile/tile_unit.hpp"

namespace hdcsim {

class TileFrontEnd : public Unit {
 public:
  TileFrontEnd(const sc_core::sc_module_name& name, const Context& context);

  void add_routes(Routes& routes) override;

 private:
  Route multiply_route();
  Wait multiply(const Record& record, Cycle issue, ThreadState& thread);
  MultiplyTimes multiply_on_array(const Record& record, Cycle issue, const Wait& operands);
  MultiplyTimes multiply_on_simd(const Record& record, Cycle start, ThreadState& thread);
  Wait move(const Record& record, Cycle start);

  Link<SimdInterface> simd_{"simd"};
  Link<LoadStoreInterface> memory_{"memory"};
  std::optional<TileUnit> own_array_;
  std::optional<Link<TileInterface>> array_;  ///< none on a machine with no tile unit

  bool present_ = choice("tile.placement") != "none";
  bool queues_ = present_ &&
                 integer("tile.queue") > 0;  ///< a multiply may issue before its operands are ready
  Cause busy_cause_ = cause_named("tile_busy");
  Cause result_cause_ = cause_named(present_ ? "tile_latency" : "simd_latency");
  Queue queue_{integer("tile.queue")};
  Wait room_;  ///< in the queue
  Wait move_port_{0, busy_cause_};
  Divisor load_bytes_{integer("tile.load_bytes")};
  Divisor store_bytes_{integer("tile.store_bytes")};
  Cycle enable_latency_ = present_ ? integer("tile.enable_latency") : 1;
  Cycle move_latency_ = integer("tile.move_latency");
  std::uint64_t& macs_ = counter("tile.macs");
  std::array<std::uint64_t*, kTypeCount> macs_by_type_{};
  std::array<bool, kTypeCount> on_array_{};
};

}  // namespace hdcsim
