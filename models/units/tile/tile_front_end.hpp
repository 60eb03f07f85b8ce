// A core's side of tile work: its queue of multiplies, and moves to and from vector registers.
#pragma once

#include "models/units/simd/simd_unit.hpp"
#include "models/units/tile/tile_unit.hpp"

namespace hdcsim {

class TileFrontEndInterface : public ExecutionUnit {
 public:
  /// Whether a multiply may issue before its operands are ready.
  [[nodiscard]] virtual bool queues() const = 0;
  virtual MultiplyTimes multiply(const Record& record, Cycle issue, const Wait& operands) = 0;
  /// Why a thread waits that needs an accumulator.
  [[nodiscard]] virtual Cause result_cause() const = 0;
};

class TileFrontEnd : public sc_core::sc_module, public TileFrontEndInterface {
 public:
  /// Left unbound on a machine with no tile unit.
  sc_core::sc_port<TileInterface, 1, sc_core::SC_ZERO_OR_MORE_BOUND> array{"array"};
  sc_core::sc_port<SimdInterface> simd{"simd"};

  TileFrontEnd(const sc_core::sc_module_name& name, const Context& context);

  [[nodiscard]] const Wait& gate(Timing timing) const override;
  [[nodiscard]] bool is_shared(Timing timing) const override {
    return shared_ && timing == Timing::tile_multiply;
  }
  Completion execute(const Record& record, Cycle start) override;
  [[nodiscard]] bool queues() const override { return queues_; }
  MultiplyTimes multiply(const Record& record, Cycle issue, const Wait& operands) override;
  [[nodiscard]] Cause result_cause() const override {
    return present_ ? Cause::tile_latency : Cause::simd_latency;
  }

 private:
  MultiplyTimes multiply_on_simd(const Record& record, Cycle start);

  bool present_;
  bool shared_;
  bool queues_;
  Queue queue_;
  Wait room_;  ///< in the queue
  Wait move_port_{0, Cause::tile_busy};
  Wait always_open_;
  Divisor load_bits_;
  Divisor store_bits_;
  Cycle enable_latency_;
  Cycle move_latency_;
  std::uint64_t& macs_;
  std::array<std::uint64_t*, kTypeCount> macs_by_type_{};
};

}  // namespace hdcsim
