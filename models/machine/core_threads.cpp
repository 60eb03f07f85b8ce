// The comings and goings of a core's threads: slots, barriers, transfers and halts.
#include "models/machine/core.hpp"

namespace hdcsim {

void Core::count_threads(int change) {
  threads_ += change;
  bytes_per_thread_ = register_bytes_ / std::clamp<std::uint64_t>(threads_, 1, slots_.size());
}

void Core::add_thread(HardwareThread& thread, Cycle start) {
  thread.core = this;
  count_threads(+1);
  ++exposures_;
  unblock(thread, {start, Cause::idle});
}

void Core::unblock(HardwareThread& thread, const Wait& until) {
  --exposures_;
  fetch(thread, until);
  slots_.enqueue(thread);
  fill_slots(until.until);
  if (!running_) context_.clock.schedule(number_, until.until);
}

void Core::fill_slots(Cycle earliest) {
  while (HardwareThread* thread = slots_.seat_next()) {
    if (thread->started && threads_ > slots_.size()) {
      // One thread's state goes out, and this one's comes in.
      const std::uint64_t bytes = 2 * std::min(thread->scoreboard.state_bytes(), bytes_per_thread_);
      thread->wait.extend(
          {earliest + swap_latency_ + load_store->cycles_to_load(bytes), Cause::swap});
      ++swaps_;
    }
    thread->wait.extend({earliest, Cause::swap});
    thread->started = true;
    thread->turn_began = thread->wait.until;
    slots_.line_up(*thread);
  }
}

void Core::give_way(HardwareThread& thread, Cycle cycle) {
  slots_.leave(thread);
  slots_.enqueue(thread);
  fill_slots(cycle + 1);
}

void Core::stop(HardwareThread& thread, Cycle cycle) {
  slots_.leave(thread);
  last_issued_ = nullptr;
  fill_slots(cycle + 1);
  ++exposures_;
  if (thread.next->timing == Timing::barrier) return barrier->arrive(thread, cycle);
  // A halt, like `dma.wait 0`, waits for all of the thread's transfers.
  const std::uint64_t newest = thread.next->timing == Timing::halt ? 0 : thread.record->results;
  thread.awaited_transfers = thread.transfers_started - std::min(newest, thread.transfers_started);
  resume_after_transfers(thread, cycle + 1);
}

void Core::start_transfer(HardwareThread& thread, const Record& record, Cycle cycle) {
  constexpr std::size_t kRemembered = 256;  // one more than `dma.wait` can leave out
  ++thread.transfers_started;
  dma->start(record, cycle, [this, &thread](Cycle end) {
    // Transfers end in order.
    if (!thread.transfer_ends.empty()) end = std::max(end, thread.transfer_ends.back());
    thread.transfer_ends.push_back(end);
    if (thread.transfer_ends.size() > kRemembered) thread.transfer_ends.pop_front();
    ++thread.transfers_timed;
    thread.drained = std::max(thread.drained, end);
    resume_after_transfers(thread, end);
  });
}

void Core::resume_after_transfers(HardwareThread& thread, Cycle earliest) {
  if (!thread.awaited_transfers || *thread.awaited_transfers > thread.transfers_timed) return;
  const std::uint64_t later = thread.transfers_timed - *thread.awaited_transfers;
  thread.awaited_transfers.reset();
  if (thread.next->timing == Timing::halt) {
    --exposures_;
    count_threads(-1);
    drained_ = std::max(drained_, thread.drained);
    return cluster->halted(thread);
  }
  if (later < thread.transfer_ends.size())
    earliest = std::max(earliest, thread.transfer_ends.rbegin()[later]);
  unblock(thread, {earliest, Cause::dma});
}

}  // namespace hdcsim
