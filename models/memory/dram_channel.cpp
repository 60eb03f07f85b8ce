#include "models/memory/dram_channel.hpp"

#include <algorithm>

namespace hdcsim {

DramChannel::DramChannel(const DramDevice& device, const Architecture& architecture,
                         std::uint64_t lead, Statistics& statistics)
    : device_(device), queue_(architecture.integer("dram.queue")), few_writes_(queue_ / 4) {
  const std::uint64_t ranks = architecture.integer("dram.ranks");
  const std::uint64_t window = architecture.integer("dram.bank_queue");
  for (std::uint64_t rank = 1; rank <= ranks; ++rank)
    ranks_.emplace_back(device, (rank * device.t_refi - lead) / ranks, window, statistics);
}

std::uint64_t DramChannel::idle() const {
  std::uint64_t latest = writes_.empty() ? 0 : writes_.back().second;
  for (const DramRank& rank : ranks_) latest = std::max(latest, rank.last_command());
  return latest;
}

DramChannel::Scheduled DramChannel::schedule(const Bursts& bursts, std::uint64_t arrival) {
  const auto [entered, command] = ranks_[bursts.rank].serve(bursts, bus_, now_, arrival);
  const std::uint64_t done = command + device_.to_data(bursts.write) + device_.burst_clocks();
  done_ = std::max(done_, done);
  return {entered, done};
}

// The writes go to their banks one in each clock, and no read does meanwhile.
void DramChannel::drain(std::uint64_t start) {
  // If the last drain ends only now, this one's writes went as they came.
  const bool goes_on = writes_.size() == queue_ && start <= drain_end_;
  if (!goes_on) drain_begin_ = start = std::max(start, drain_end_);
  for (const auto& [write, accepted] : writes_) {
    const std::uint64_t entered =
        schedule(write, std::max(goes_on ? accepted : start++, now_)).entered;
    draining_.stay(std::min(accepted, drain_begin_), entered);
    drain_end_ = std::max(drain_end_, entered + 1);
  }
  writes_.clear();
}

DramChannel::Served DramChannel::serve(const Bursts& bursts, std::uint64_t now,
                                       std::uint64_t arrival) {
  if (writes_.size() > few_writes_ && idle() < arrival) drain(idle());
  now_ = now;
  if (bursts.write) {
    const std::uint64_t accepted = draining_.enter(arrival, writes_.size());
    writes_.emplace_back(bursts, accepted);
    if (writes_.size() == queue_) drain(accepted);
    return {accepted, accepted};
  }
  const std::uint64_t accepted = reads_.enter(arrival);
  const bool held = accepted >= drain_begin_ && accepted < drain_end_;
  const auto [entered, done] = schedule(bursts, held ? drain_end_ : accepted);
  if (entered > accepted) reads_.stay(arrival, entered);
  return {accepted, done};
}

std::uint64_t DramChannel::flush() {
  if (!writes_.empty()) drain(idle());
  const std::uint64_t overtaken =
      idle() + std::min(device_.t_cl, device_.t_cwl) + device_.burst_clocks();
  return done_ == 0 ? 0 : std::max(done_, overtaken);
}

}  // namespace hdcsim
