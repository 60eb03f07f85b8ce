// The SIMD pipes and the flag registers of one core.
#pragma once

#include <map>

#include "models/kernel/interfaces.hpp"
#include "models/kernel/unit.hpp"
#include "models/units/simd/simd_stage.hpp"
#include "models/units/simd/simd_work.hpp"

namespace hdcsim {

void describe_simd(Bill& bill);

/// For units that borrow the pipes.
class SimdInterface : public virtual sc_core::sc_interface {
 public:
  [[nodiscard]] virtual const Wait& free(SimdWork work) const = 0;
  /// Runs `bits` bits through its pipe so many times, and returns when the result is ready.
  virtual Cycle stream(SimdWork work, std::uint64_t bits, std::uint64_t times, Cycle start) = 0;
};

class SimdUnit final : public Unit, public SimdInterface {
 public:
  SimdUnit(const sc_core::sc_module_name& name, const Context& context);

  void add_routes(Routes& routes) override;
  void begin_launch(const LaunchSource& source) override {
    flags_in_use_ = source.kernel.used(File::flag);
  }
  [[nodiscard]] const Wait& free(SimdWork work) const override {
    return stages_[static_cast<std::size_t>(work)].free();
  }
  Cycle stream(SimdWork work, std::uint64_t bits, std::uint64_t times, Cycle start) override;

 private:
  SimdStage& stage(SimdWork work) { return stages_[static_cast<std::size_t>(work)]; }
  [[nodiscard]] bool uses_crossbar(SimdWork work) const {
    return work == SimdWork::permute && crossbar_passes_ > 0;
  }
  Route::Execute after_switch(const Route::Execute& execute, SimdWork work,
                              const std::uint64_t& changes);
  Wait write_flags(const Record& record, Cycle start, ThreadState& thread);

  Link<SharedInterface> crossbar_{"crossbar"};
  std::map<std::string, PipeGroup> pipes_;
  std::vector<SimdStage> stages_;  ///< by SimdWork
  std::uint64_t crossbar_passes_ = integer("simd.permute.crossbar_passes");
  Cycle switch_cycles_ = integer("simd.float.switch_cycles");
  std::uint64_t thread_changes_ = 0;  ///< the core's, at this unit's last instruction
  Divisor flag_bits_{integer("flags.count") * integer("flags.bits")};
  Cycle flag_latency_ = integer("flags.latency");
  std::uint32_t flags_in_use_ = 0;
  std::uint64_t& extra_flag_passes_ = counter("flags.extra_passes");
  Cause latency_cause_ = cause_named("simd_latency");
  Cause flags_cause_ = cause_named("flags");
};

}  // namespace hdcsim
