// An in-order core. It works out issue times from the scoreboards, and goes back to the clock only
// to wait for its turn at something that other cores share.
#pragma once

#include <array>

#include "models/machine/thread_slots.hpp"
#include "models/units/dma/dma_engine.hpp"
#include "models/units/load_store/load_store_unit.hpp"
#include "models/units/tile/tile_front_end.hpp"

namespace hdcsim {

class Core : public sc_core::sc_module, public Actor {
 public:
  sc_core::sc_port<SimdInterface> simd{"simd"};
  sc_core::sc_port<ExecutionUnit> reduction{"reduction"};
  sc_core::sc_port<TileFrontEndInterface> tile{"tile"};
  sc_core::sc_port<LoadStoreInterface> load_store{"load_store"};
  sc_core::sc_port<DmaInterface> dma{"dma"};
  sc_core::sc_port<BarrierInterface> barrier{"barrier"};
  sc_core::sc_port<GroupInterface> cluster{"cluster"};

  /// `number` counts through the whole machine, and is also the core's number in the clock.
  Core(const sc_core::sc_module_name& name, const Context& context, std::uint32_t number);

  void begin_launch(const LaunchSource& source, const std::uint64_t& groups_finished);
  /// Gives a cause to each cycle up to the launch's end.
  void end_launch(Cycle end);

  void add_thread(HardwareThread& thread, Cycle start);
  /// Lets a thread that was waiting at a barrier or for a transfer go on.
  void unblock(HardwareThread& thread, const Wait& until);
  /// While a new group might arrive, the core must not run ahead of the others.
  void expect_group(bool expected) {
    exposures_ += (expected ? 1 : 0) - (expects_group_ ? 1 : 0);
    expects_group_ = expected;
  }

  [[nodiscard]] std::uint32_t number() const { return number_; }

 private:
  void end_of_elaboration() override;
  void act() override;
  void checkpoint(const HardwareThread& thread, Cycle cycle);
  void account(const HardwareThread& thread, Cycle cycle);
  void issue(HardwareThread& thread, Cycle cycle);
  const Record& commit(HardwareThread& thread, Cycle cycle);
  void stream(HardwareThread& thread, Cycle cycle);
  Completion compute(HardwareThread& thread, Cycle cycle);
  void branch(HardwareThread& thread, Cycle cycle);
  void multiply(HardwareThread& thread, Cycle cycle);
  void execute(HardwareThread& thread, Cycle cycle);
  void issue_rare(HardwareThread& thread, Cycle cycle);
  Completion fit_state(HardwareThread& thread, Cycle cycle, const Completion& completion);
  Cycle spill(const HardwareThread& thread, Cycle cycle);
  void note_issue(HardwareThread& thread, Cycle cycle, Cycle done);
  void notify(const HardwareThread& thread, Cycle cycle, Cycle done) const;
  void move_on(HardwareThread& thread, Cycle cycle, const Completion& completion);
  void end_round(HardwareThread& thread, Cycle cycle, const Completion& completion);
  void fetch(HardwareThread& thread, Wait earliest);
  void prepare(HardwareThread& thread, const Route& route, Wait earliest) const;
  void pass_turn(HardwareThread& thread, Cycle cycle);

  void give_way(HardwareThread& thread, Cycle cycle);
  void stop(HardwareThread& thread, Cycle cycle);
  void start_transfer(HardwareThread& thread, const Record& record, Cycle cycle);
  void resume_after_transfers(HardwareThread& thread, Cycle earliest);
  void fill_slots(Cycle earliest);
  void count_threads(int change);

  // What every instruction needs comes first, to share the host's cache lines.
  alignas(64) const Context context_;
  const std::uint32_t number_;
  const bool observed_;
  bool queues_multiplies_ = false;
  bool pays_for_switches_ = false;
  bool running_ = false;
  Cause stall_cause_ = Cause::idle;
  Cycle stalled_ = 0;    ///< just before the last issue
  Cycle accounted_ = 0;  ///< the cycles before this one have their cause
  const std::uint64_t issue_width_;
  std::uint64_t issued_;  ///< in the last of those cycles
  /// Reasons not to run ahead: another core may yet wake a blocked thread here, or send a group.
  std::uint64_t exposures_;
  Cycle next_checkpoint_ = 0;  ///< when to look at the cycle limit, and report progress
  std::uint64_t bytes_per_thread_ = 0;
  const HardwareThread* last_issued_ = nullptr;
  Trips rounds_;  ///< those left of the access being issued; empty at all other times
  ThreadSlots slots_;

  const Cycle cycle_limit_;
  const Cycle branch_penalty_;
  const Cycle time_slice_;
  const Cycle swap_latency_;
  const std::uint64_t register_bytes_;
  std::array<Route, kTimingCount> routes_;
  Route retry_route_;
  const LaunchSource* launch_ = nullptr;
  const std::uint64_t* groups_finished_ = nullptr;
  std::uint64_t threads_ = 0;  ///< that have not halted
  bool expects_group_ = false;
  Cycle drained_ = 0;
  std::uint64_t& spilled_bytes_;
  std::uint64_t& swaps_;
};

}  // namespace hdcsim
