// The rule of issue. Of the threads in its slots, a core takes the one whose next instruction can
// go first: its operands are ready, its unit is free, and the cycle has an issue slot left. The
// cycles since the last issue are put down to whatever that instruction waited for longest.
#include <utility>

#include "models/machine/core.hpp"

namespace hdcsim {
namespace {

Clock::Reach reach_of(const HardwareThread& thread) {
  const Instruction& next = *thread.next;
  const bool inside = next.memory == MemoryUse::none
                          ? next.control != Control::halt
                          : thread.route->only_its_address && thread.source->addresses_shared();
  return inside && !thread.route->repeats ? Clock::Reach::cluster : Clock::Reach::machine;
}

}  // namespace

// Every instruction goes round this loop, so all but the rare steps are compiled into it.
[[gnu::flatten]] void Core::act() {
  if (fault_) return fault_in_turn();
  running_ = true;
  while (slots_.anyone_seated()) {
    const Cycle first_with_room = accounted_ - (issued_ < issue_width_ ? 1 : 0);
    const auto [thread, cycle] = slots_.choose(first_with_room);
    if (!may_issue(*thread, cycle)) break;
    account(*thread, cycle);
    const Instruction& instruction = *thread->next;
    try {
      issue(*thread, cycle);
    } catch (const Unfit& unfit) {
      throw unfit.at(context_.architecture, launch_->program.source_of(instruction));
    } catch (const ProgramFault&) {
      fault_ = std::current_exception();
      fault_cycle_ = cycle;
      running_ = false;
      return fault_in_turn();
    }
  }
  running_ = false;
}

// This core may have run ahead of another, whose fault comes first.
[[gnu::noinline]] void Core::fault_in_turn() {
  if (context_.clock.is_turn(seat_, fault_cycle_)) std::rethrow_exception(fault_);
  context_.clock.schedule(seat_, fault_cycle_);
}

// A core runs ahead of the others for as long as they can neither see it nor surprise it.
bool Core::may_issue(const HardwareThread& thread, Cycle cycle) {
  if (exposures_ == 0 && !thread.route->shared && cycle < next_checkpoint_) return true;
  Clock& clock = context_.clock;
  if (!clock.is_turn(seat_, cycle)) {
    const Clock::Reach reach = cycle < next_checkpoint_ ? reach_of(thread) : Clock::Reach::machine;
    if (clock.is_turn(seat_, cycle, reach)) return true;
    clock.schedule(seat_, cycle, reach);
    clock.will_need(seat_,
                    {&context_, thread.route, thread.seat, static_cast<const void*>(&thread.next),
                     &thread.scoreboard, thread.source, thread.route->gate});
    return false;
  }
  if (cycle >= next_checkpoint_) checkpoint(thread, cycle);
  return true;
}

[[gnu::noinline]] void Core::checkpoint(const HardwareThread& thread, Cycle cycle) {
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
  const Route& route = *thread.route;
  if (!route.repeats) {
    ++context_.statistics.instructions;
    thread.record = &thread.source->commit(cycle);
  }
  if (route.parks) return park(thread, cycle);

  const Wait ready = route.execute(*thread.record, cycle, thread);
  const Instruction& instruction = *thread.next;
  const Record& record = *thread.record;
  if (!route.keeps_score) thread.scoreboard.write(instruction, ready);
  if (!route.repeats) {
    thread.scoreboard.measure(instruction, record);
    if (thread.scoreboard.state_bytes() > bytes_per_thread_) spill(thread);
  }
  note_issue(thread, cycle, ready.until);

  prepare(thread, {thread.hold, ready.cause});
  if (slots_.anyone_standing() && cycle >= thread.turn_began + time_slice_)
    return give_way(thread, cycle);
  slots_.line_up(thread);
}

void Core::note_issue(HardwareThread& thread, Cycle cycle, Cycle done) {
  thread.drained = std::max(thread.drained, done);
  if (observed_) notify(thread, cycle, done);
}

[[gnu::noinline]] void Core::notify(const HardwareThread& thread, Cycle cycle, Cycle done) const {
  if (const Access* written = thread.record->written()) {
    for (WriteWatcher* watcher : context_.write_watchers) watcher->written(*written);
  }
  for (MachineObserver* observer : context_.options.observers) {
    observer->issued({number(), thread.group_index, thread.index, *thread.record, cycle, done,
                      stalled_, stall_cause_});
  }
}

// Finds the thread's next instruction, its route, and what it waits for.
void Core::prepare(HardwareThread& thread, Wait earliest) {
  const Route* route = thread.again;
  if (route == nullptr) [[likely]] {
    thread.next = &thread.source->peek();
    route = &routes_[thread.next->timing];
  } else {
    thread.again = nullptr;
  }
  if (thread.next->masked) [[unlikely]] {
    const Wait& flags = thread.scoreboard.ready(describe(File::flag).first + thread.next->mask);
    if (flags.until > 0) earliest.extend({flags.until + guard_latency_, flags.cause});
  }
  thread.wait = route->operands ? route->operands(*thread.next, thread, earliest)
                                : thread.scoreboard.operands(*thread.next, earliest);
  thread.route = route;
}

}  // namespace hdcsim
