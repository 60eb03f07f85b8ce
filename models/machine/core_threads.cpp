// The comings and goings of a core's threads: slots, parking and halts.
#include "models/machine/core.hpp"

namespace hdcsim {

void HardwareThread::wake(const Wait& until) { core->wake(*this, until); }

void HardwareThread::end_work(Cycle end) {
  drained = std::max(drained, end);
  --unfinished;
  if (halted) core->retire(*this);
}

void Core::count_threads(int change) {
  threads_ += change;
  bytes_per_thread_ = register_bytes_ / std::clamp<std::uint64_t>(threads_, 1, slots_.size());
}

void Core::add_thread(HardwareThread& thread, Cycle start) {
  thread.core = this;
  count_threads(+1);
  ++exposures_;
  wake(thread, {start, idle_cause_});
}

void Core::wake(HardwareThread& thread, const Wait& until) {
  --exposures_;
  prepare(thread, until);
  slots_.enqueue(thread);
  fill_slots(until.until);
  if (!running_) context_.clock.schedule(seat_, until.until, Clock::Reach::cluster);
}

void Core::fill_slots(Cycle earliest) {
  while (HardwareThread* thread = slots_.seat_next()) {
    if (thread->started && threads_ > slots_.size()) swap_in(*thread, earliest);
    thread->wait.extend({earliest, swap_cause_});
    thread->started = true;
    thread->turn_began = thread->wait.until;
    slots_.line_up(*thread);
  }
}

[[gnu::noinline]] void Core::give_way(HardwareThread& thread, Cycle cycle) {
  slots_.leave(thread);
  slots_.enqueue(thread);
  fill_slots(cycle + 1);
}

[[gnu::noinline]] void Core::park(HardwareThread& thread, Cycle cycle) {
  note_issue(thread, cycle, cycle + 1);
  slots_.leave(thread);
  last_issued_ = nullptr;
  fill_slots(cycle + 1);
  ++exposures_;
  thread.route->execute(*thread.record, cycle, thread);
}

void Core::retire(HardwareThread& thread) {
  if (thread.unfinished > 0) return;
  --exposures_;
  count_threads(-1);
  drained_ = std::max(drained_, thread.drained);
  cluster->ended(thread);
}

}  // namespace hdcsim
