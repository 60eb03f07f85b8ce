// The SIMD pipes and the flag registers of one core.
#pragma once

#include <array>
#include <list>

#include "models/kernel/context.hpp"
#include "models/kernel/interfaces.hpp"
#include "models/units/simd/simd_stage.hpp"

namespace hdcsim {

class SimdInterface : public ExecutionUnit {
 public:
  /// Tells the unit how many flag registers each thread of the coming launch uses.
  virtual void set_flags_in_use(std::uint32_t registers) = 0;
  /// The stage of a class whose instructions only stream their bits through it, or else null. A
  /// core may use it in place of execute().
  virtual SimdStage* plain_stage(Timing timing) = 0;
  /// Whether the unit needs to be told of each change_thread().
  [[nodiscard]] virtual bool pays_for_switches() const = 0;
  /// The next instruction is another thread's, so no operand is left over from the last.
  void change_thread() { operands_cold_ = true; }
  /// Runs `bits` bits through the pipe of that class, and returns when the result is ready.
  virtual Cycle stream(Timing timing, std::uint64_t bits, std::uint64_t times, Cycle start) = 0;

 protected:
  bool operands_cold_ = false;
};

class SimdUnit : public sc_core::sc_module, public SimdInterface {
 public:
  sc_core::sc_port<SharedInterface> crossbar{"crossbar"};

  SimdUnit(const sc_core::sc_module_name& name, const Context& context);

  [[nodiscard]] const Wait& gate(Timing timing) const override { return stage(timing).free(); }
  [[nodiscard]] bool is_shared(Timing timing) const override;
  Completion execute(const Record& record, Cycle start) override;
  void set_flags_in_use(std::uint32_t registers) override { flags_in_use_ = registers; }
  SimdStage* plain_stage(Timing timing) override;
  [[nodiscard]] bool pays_for_switches() const override { return switch_cycles_ > 0; }
  Cycle stream(Timing timing, std::uint64_t bits, std::uint64_t times, Cycle start) override;

 private:
  [[nodiscard]] SimdStage& stage(Timing timing) const {
    return *by_class_[static_cast<std::size_t>(timing)];
  }
  Completion write_flags(const Record& record, Cycle last_beat);

  std::list<PipeGroup> pipes_;
  std::list<SimdStage> stages_;
  std::array<SimdStage*, kTimingCount> by_class_{};
  std::uint64_t crossbar_passes_;
  Cycle switch_cycles_;
  Divisor flag_bits_;
  Cycle flag_latency_;
  std::uint32_t flags_in_use_ = 0;
  std::uint64_t& extra_flag_passes_;
};

}  // namespace hdcsim
