// Issue: choosing an instruction, sending it to its unit, and accounting for the cycles.
#include <utility>

#include "models/machine/core.hpp"

namespace hdcsim {

// Every instruction goes round this loop, so the functions below are compiled into it, once for
// each path. Those marked `noinline` are long or rare, and would crowd the host's registers.
[[gnu::flatten]] void Core::act() {
  running_ = true;
  while (slots_.anyone_seated()) {
    const auto [seat, cycle] = slots_.choose(accounted_ - (issued_ < issue_width_ ? 1 : 0));
    HardwareThread* thread = seat->thread;
    if (exposures_ > 0 || thread->route->shared || cycle >= next_checkpoint_) {
      if (!context_.clock.is_turn(number_, cycle)) {
        context_.clock.schedule(number_, cycle);
        context_.clock.will_need(
            number_, {&context_, thread->route, seat, thread, thread->source, thread->gate});
        break;
      }
      if (cycle >= next_checkpoint_) checkpoint(*thread, cycle);
    }
    account(*thread, cycle);
    if (pays_for_switches_ && std::exchange(last_issued_, thread) != thread) [[unlikely]]
      simd->change_thread();
    issue(*thread, cycle);
  }
  running_ = false;
}

[[gnu::noinline]] void Core::checkpoint(const HardwareThread& thread, Cycle cycle) {
  constexpr Cycle kBetweenCheckpoints = 1 << 16;
  if (cycle >= cycle_limit_) {
    throw limit_fault(*launch_, {thread.group->index, thread.index, thread.next}, cycle_limit_,
                      "cycles");
  }
  if (context_.options.progress) context_.options.progress(cycle, *groups_finished_);
  next_checkpoint_ = std::min(cycle + kBetweenCheckpoints, cycle_limit_);
}

void Core::issue(HardwareThread& thread, Cycle cycle) {
  using Path = Route::Path;
  const Path path = thread.route->path;
  if (path == Path::stream) return stream(thread, cycle);
  if (path == Path::scalar) return move_on(thread, cycle, compute(thread, cycle));
  if (path == Path::multiply) return multiply(thread, cycle);
  if (path == Path::branch) return branch(thread, cycle);
  path <= Path::unit ? execute(thread, cycle) : issue_rare(thread, cycle);
}

// The cycles since the last issue are put down to whatever this instruction waited for longest.
void Core::account(const HardwareThread& thread, Cycle cycle) {
  stall_cause_ = thread.gate->until > thread.wait.until ? thread.gate->cause : thread.wait.cause;
  if (cycle < accounted_) {
    stalled_ = 0;
    ++issued_;
    return;
  }
  stalled_ = cycle - accounted_;
  context_.statistics[stall_cause_] += stalled_;
  ++context_.statistics[Cause::issue];
  accounted_ = cycle + 1;
  issued_ = 1;
}

const Record& Core::commit(HardwareThread& thread, Cycle cycle) {
  ++context_.statistics.instructions;
  thread.record = &thread.source->commit(cycle);
  return *thread.record;
}

void Core::stream(HardwareThread& thread, Cycle cycle) {
  const Record& record = commit(thread, cycle);
  const std::uint64_t bits = record.total_bits();
  const Wait ready{thread.route->stage->stream(bits, 1, cycle), Cause::simd_latency};
  thread.scoreboard.write(*thread.next, ready, record, bits);
  move_on(thread, cycle, fit_state(thread, cycle, {ready}));
}

Completion Core::compute(HardwareThread& thread, Cycle cycle) {
  commit(thread, cycle);
  const Wait ready{cycle + thread.route->latency, Cause::scalar};
  thread.scoreboard.write(*thread.next, ready);
  return {ready};
}

void Core::branch(HardwareThread& thread, Cycle cycle) {
  const Cycle penalty = commit(thread, cycle).taken ? branch_penalty_ : 0;
  move_on(thread, cycle, {{cycle + 1, Cause::branch}, cycle + 1 + penalty});
}

[[gnu::noinline, gnu::flatten]] void Core::multiply(HardwareThread& thread, Cycle cycle) {
  const Record& record = commit(thread, cycle);
  const Wait operands = thread.scoreboard.multiply_operands(*thread.next);
  const MultiplyTimes times = tile->multiply(record, cycle, operands);
  // A result that is late mostly because the operands were takes their cause.
  const bool starved = operands.until > cycle + (times.result - times.start);
  const Cause cause = starved ? operands.cause : tile->result_cause();
  thread.scoreboard.multiplied(*thread.next, times, cause);
  thread.scoreboard.measure(*thread.next, record);
  move_on(thread, cycle, fit_state(thread, cycle, {{times.result, cause}}));
}

[[gnu::noinline, gnu::flatten]] void Core::execute(HardwareThread& thread, Cycle cycle) {
  const Record& record = commit(thread, cycle);
  const Route& route = *thread.route;
  const Completion completion = route.is_access ? load_store->begin(record, cycle, rounds_)
                                                : route.unit->execute(record, cycle);
  if (route.is_tile) {
    thread.scoreboard.write_tiles(*thread.next, completion.ready);
    thread.scoreboard.measure(*thread.next, record);
  } else {
    thread.scoreboard.write(*thread.next, completion.ready, record, record.total_bits());
  }
  end_round(thread, cycle, fit_state(thread, cycle, completion));
}

[[gnu::noinline]] void Core::issue_rare(HardwareThread& thread, Cycle cycle) {
  if (thread.route->path == Route::Path::retry) {
    rounds_.swap(thread.rounds);
    const Completion completion = load_store->retry(cycle, rounds_);
    thread.scoreboard.write(*thread.next, completion.ready);
    return end_round(thread, cycle, completion);
  }
  const Completion completion = compute(thread, cycle);
  if (thread.route->path == Route::Path::transfer) {
    start_transfer(thread, *thread.record, cycle);
    return move_on(thread, cycle, completion);
  }
  note_issue(thread, cycle, completion.ready.until);
  stop(thread, cycle);
}

Completion Core::fit_state(HardwareThread& thread, Cycle cycle, const Completion& completion) {
  if (thread.scoreboard.state_bytes() <= bytes_per_thread_) [[likely]]
    return completion;
  const Cycle moved = spill(thread, cycle);
  if (moved == 0) return completion;
  const Cycle hold = std::max(completion.hold, moved);
  return {{std::max(completion.ready.until, hold), Cause::spill}, hold, completion.next_access};
}

// The share of a thread's state that does not fit passes through the port whenever it is used.
// Returns when it is through, or 0 if there is nothing to move.
[[gnu::noinline]] Cycle Core::spill(const HardwareThread& thread, Cycle cycle) {
  const std::uint64_t state = thread.scoreboard.state_bytes();
  const std::uint64_t bytes =
      thread.scoreboard.state_bytes(*thread.next) * (state - bytes_per_thread_) / state;
  spilled_bytes_ += bytes;
  return bytes == 0 ? 0 : load_store->move_state(bytes, cycle);
}

void Core::note_issue(HardwareThread& thread, Cycle cycle, Cycle done) {
  thread.drained = std::max(thread.drained, done);
  if (observed_) [[unlikely]]
    notify(thread, cycle, done);
}

[[gnu::noinline]] void Core::notify(const HardwareThread& thread, Cycle cycle, Cycle done) const {
  for (MachineObserver* observer : context_.options.observers) {
    observer->issued({number_, thread.group->index, thread.index, *thread.record, cycle, done,
                      stalled_, stall_cause_});
  }
}

void Core::move_on(HardwareThread& thread, Cycle cycle, const Completion& completion) {
  note_issue(thread, cycle, completion.ready.until);
  fetch(thread, {completion.hold, completion.ready.cause});
  pass_turn(thread, cycle);
}

// While rounds of its compare-and-swap loop remain, the same instruction issues again.
void Core::end_round(HardwareThread& thread, Cycle cycle, const Completion& completion) {
  thread.next_access = std::max(thread.next_access, completion.next_access);
  if (rounds_.empty()) [[likely]]
    return move_on(thread, cycle, completion);
  thread.rounds.swap(rounds_);
  note_issue(thread, cycle, completion.ready.until);
  prepare(thread, retry_route_, {completion.hold, completion.ready.cause});
  pass_turn(thread, cycle);
}

void Core::fetch(HardwareThread& thread, Wait earliest) {
  thread.next = &thread.source->peek();
  prepare(thread, routes_[static_cast<std::size_t>(thread.next->timing)], earliest);
}

void Core::prepare(HardwareThread& thread, const Route& route, Wait earliest) const {
  const Instruction& next = *thread.next;
  const Scoreboard& scoreboard = thread.scoreboard;
  if (route.path <= Route::Path::branch) [[likely]] {
    earliest = scoreboard.operands(next, earliest);
  } else if (route.path == Route::Path::multiply) {
    if (!queues_multiplies_) earliest = scoreboard.multiply_operands(next, earliest);
  } else {
    if (route.is_access) earliest.extend({thread.next_access, Cause::load_store_busy});
    earliest = route.is_tile ? scoreboard.tile_operands(next, earliest)
                             : scoreboard.operands(next, earliest);
  }
  thread.wait = earliest;
  thread.gate = route.gate;
  thread.route = &route;
}

void Core::pass_turn(HardwareThread& thread, Cycle cycle) {
  if (slots_.anyone_standing() && cycle >= thread.turn_began + time_slice_) [[unlikely]]
    return give_way(thread, cycle);
  slots_.line_up(thread);
}

}  // namespace hdcsim
