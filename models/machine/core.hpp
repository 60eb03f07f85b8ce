// An in-order core. It works out issue times from the scoreboards, and goes back to the clock only
// to wait for its turn at something that other cores share.
#pragma once

#include "models/machine/thread_slots.hpp"
#include "models/units/load_store/load_store_unit.hpp"

namespace hdcsim {

Declarations core_declarations();
void describe_core(Bill& bill);
void describe_registers(Bill& bill);

class Core : public Block, public Actor {
 public:
  sc_core::sc_port<GroupInterface> cluster{"cluster"};

  /// `context.actor` is the core's number in the whole machine. It issues to `common` units too.
  Core(const sc_core::sc_module_name& name, const Context& context, const Units& common);

  void begin_launch(const LaunchSource& source, const std::uint64_t& groups_finished);
  /// Gives a cause to each cycle up to the launch's end.
  void end_launch(Cycle end);

  void add_thread(HardwareThread& thread, Cycle start);
  void wake(HardwareThread& thread, const Wait& until);
  /// Ends a thread that has halted, unless it has work in flight.
  void retire(HardwareThread& thread);
  /// While a new group might arrive, the core must not run ahead of the others.
  void expect_group(bool expected) {
    exposures_ += (expected ? 1 : 0) - (expects_group_ ? 1 : 0);
    expects_group_ = expected;
  }

  [[nodiscard]] std::uint32_t number() const { return context_.actor; }

 private:
  void end_of_elaboration() override;
  void add_own_routes();

  // core_issue.cpp
  void act() override;
  bool may_issue(const HardwareThread& thread, Cycle cycle);
  void fault_in_turn();
  void checkpoint(const HardwareThread& thread, Cycle cycle);
  void account(const HardwareThread& thread, Cycle cycle);
  void issue(HardwareThread& thread, Cycle cycle);
  void note_issue(HardwareThread& thread, Cycle cycle, Cycle done);
  void notify(const HardwareThread& thread, Cycle cycle, Cycle done) const;
  void prepare(HardwareThread& thread, Wait earliest);

  // core_threads.cpp
  void give_way(HardwareThread& thread, Cycle cycle);
  void park(HardwareThread& thread, Cycle cycle);
  void fill_slots(Cycle earliest);
  void count_threads(int change);

  // core_state.cpp
  void spill(HardwareThread& thread);
  void swap_in(HardwareThread& thread, Cycle earliest);
  Wait move_state(const Record& record, Cycle cycle, ThreadState& state);

  // What every instruction needs comes first, to share the host's cache lines.
  const std::uint32_t seat_ = context_.clock.attach(number(), context_.cluster, *this);
  bool observed_ = false;
  bool running_ = false;
  std::exception_ptr fault_;
  Cycle fault_cycle_ = 0;
  const Cause issue_cause_ = cause_named("issue");
  Cause stall_cause_{};
  Cycle stalled_ = 0;    ///< just before the last issue
  Cycle accounted_ = 0;  ///< the cycles before this one have their cause
  const std::uint64_t issue_width_ = integer("core.issue_width");
  std::uint64_t issued_ = issue_width_;  ///< in the last of those cycles
  /// Reasons not to run ahead: another core may yet wake a parked thread here, or send a group.
  std::uint64_t exposures_ = context_.options.run_ahead ? 0 : 1;
  Cycle next_checkpoint_ = 0;  ///< when to look at the cycle limit, and report progress
  std::uint64_t bytes_per_thread_ = 0;
  const HardwareThread* last_issued_ = nullptr;
  ThreadSlots slots_{integer("core.thread_slots"), choice("core.policy") == "greedy"};
  Routes routes_;

  const Cycle guard_latency_ = integer("core.guard_latency");
  const Cause spill_cause_ = cause_named("spill");
  const Cause swap_cause_ = cause_named("swap");
  const Cause drain_cause_ = cause_named("drain");
  const Cause idle_cause_ = cause_named("idle");
  const Cycle cycle_limit_ = std::min(context_.options.max_cycles, context_.clock.last_cycle());
  const Cycle time_slice_ = integer("core.time_slice");
  const Cycle swap_latency_ = integer("core.swap_latency");
  const std::uint64_t register_bytes_ = integer("core.register_bytes");
  const LaunchSource* launch_ = nullptr;
  const std::uint64_t* groups_finished_ = nullptr;
  std::uint64_t threads_ = 0;  ///< that have not ended
  bool expects_group_ = false;
  Cycle drained_ = 0;
  std::uint64_t& spilled_bytes_ = counter("core.spilled_bytes");
  std::uint64_t& swaps_ = counter("core.swaps");

  Link<LoadStoreInterface> state_port_{"state_port"};  ///< for spills and swaps
  Route move_state_;
  const Units& common_;
  Units units_;
};

}  // namespace hdcsim
