// The rule of issue. Of the threads in its slots, a core takes the one whose next instruction can
// go first: its operands are ready, its unit is free, and the cycle has an issue slot left. The
// cycles since the last issue are put down to whatever that instruction waited for longest.
#include <utility>

#include "models/machine/core.hpp"

namespace hdcsim {

void Core::act() {
  running_ = true;
  while (slots_.anyone_seated()) {
    const Cycle first_with_room = accounted_ - (issued_ < issue_width_ ? 1 : 0);
    const auto [thread, cycle] = slots_.choose(first_with_room);
    if (!may_issue(*thread, cycle)) break;
    account(*thread, cycle);
    issue(*thread, cycle);
  }
  running_ = false;
}

// A core runs ahead of the others for as long as they can neither see it nor surprise it.
bool Core::may_issue(const HardwareThread& thread, Cycle cycle) {
  if (exposures_ == 0 && !thread.route->shared && cycle < next_checkpoint_) return true;
  if (!context_.clock.is_turn(number(), cycle)) {
    context_.clock.schedule(number(), cycle);
#ifndef NO_PREFETCH
    context_.clock.will_need(number(), {&context_, thread.route, thread.seat, &thread.next,
                                        &thread.scoreboard, thread.source, thread.route->gate});
#endif
    return false;
  }
  if (cycle >= next_checkpoint_) checkpoint(thread, cycle);
  return true;
}

void Core::checkpoint(const HardwareThread& thread, Cycle cycle) {
  constexpr Cycle kBetweenCheckpoints = 1 << 16;
  if (cycle >= cycle_limit_) {
    throw limit_fault(*launch_, {thread.group_index, thread.index, thread.next}, cycle_limit_,
                      "cycles");
  }
  if (context_.options.progress) context_.options.progress(cycle, *groups_finished_);
  next_checkpoint_ = std::min(cycle + kBetweenCheckpoints, cycle_limit_);
}

void Core::account(const HardwareThread& thread, Cycle cycle) {
  const Wait& gate = *thread.route->gate;
  stall_cause_ = gate.until > thread.wait.until ? gate.cause : thread.wait.cause;
  if (cycle < accounted_) {
    stalled_ = 0;
    ++issued_;
    return;
  }
  stalled_ = cycle - accounted_;
  context_.statistics[stall_cause_] += stalled_;
  ++context_.statistics[issue_cause_];
  accounted_ = cycle + 1;
  issued_ = 1;
}

void Core::issue(HardwareThread& thread, Cycle cycle) {
  if (std::exchange(last_issued_, &thread) != &thread) ++routes_.thread_changes;
  if (!thread.repeats) {
    ++context_.statistics.instructions;
    thread.record = &thread.source->commit(cycle);
  }
  if (thread.route->parks) return park(thread, cycle);

  const Completion completion = execute(thread, cycle);
  note_issue(thread, cycle, completion.ready.until);
  prepare(thread, {completion.hold, completion.ready.cause}, completion.again);
  if (slots_.anyone_standing() && cycle >= thread.turn_began + time_slice_)
    return give_way(thread, cycle);
  slots_.line_up(thread);
}

Completion Core::execute(HardwareThread& thread, Cycle cycle) {
  Completion completion = thread.route->execute(*thread.record, cycle, thread);
  Scoreboard& scoreboard = thread.scoreboard;
  if (!thread.route->keeps_score) scoreboard.write(*thread.next, completion.ready);
  scoreboard.measure(*thread.next, *thread.record);
  if (scoreboard.state_bytes() > bytes_per_thread_ && !thread.repeats)
    spill(thread, cycle, completion);
  return completion;
}

// The share of a thread's state that does not fit passes through the port whenever it is used.
void Core::spill(const HardwareThread& thread, Cycle cycle, Completion& completion) {
  const std::uint64_t state = thread.scoreboard.state_bytes();
  const std::uint64_t bytes =
      thread.scoreboard.state_bytes(*thread.next) * (state - bytes_per_thread_) / state;
  if (bytes == 0) return;
  spilled_bytes_ += bytes;
  completion.hold = std::max(completion.hold, state_port_->move_state(bytes, cycle));
  completion.ready = {std::max(completion.ready.until, completion.hold), spill_cause_};
}

void Core::note_issue(HardwareThread& thread, Cycle cycle, Cycle done) {
  thread.drained = std::max(thread.drained, done);
  if (!observed_) return;
  for (MachineObserver* observer : context_.options.observers) {
    observer->issued({number(), thread.group_index, thread.index, *thread.record, cycle, done,
                      stalled_, stall_cause_});
  }
}

// Finds the thread's next instruction, its route, and what it waits for.
void Core::prepare(HardwareThread& thread, const Wait& earliest, const Route* again) {
  thread.repeats = again != nullptr;
  if (!thread.repeats) thread.next = &thread.source->peek();
  const Instruction& next = *thread.next;
  const Route& route = thread.repeats ? *again : routes_[next.timing];
  thread.route = &route;
  thread.wait = route.operands ? route.operands(next, thread, earliest)
                               : thread.scoreboard.operands(next, earliest);
}

}  // namespace hdcsim
