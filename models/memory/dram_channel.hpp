// One DRAM channel: the controller's queues, and the ranks that share its bus.
#pragma once

#include <vector>

#include "models/memory/dram_rank.hpp"

namespace hdcsim {

/// All its times are in DRAM clocks.
class DramChannel {
 public:
  struct Served {
    std::uint64_t accepted;
    std::uint64_t done;  ///< a write is, as soon as it is accepted
  };

  /// Its refreshes come `lead` clocks early.
  DramChannel(const DramDevice& device, const Architecture& architecture, std::uint64_t lead,
              Statistics& statistics);

  /// No later burst arrives before `now`.
  Served serve(const Bursts& bursts, std::uint64_t now, std::uint64_t arrival);
  /// Sends the writes that it still holds, and returns the clock after the last of all data.
  std::uint64_t flush();

 private:
  struct Scheduled {
    std::uint64_t entered;  ///< its bank's queue
    std::uint64_t done;
  };

  Scheduled schedule(const Bursts& bursts, std::uint64_t arrival);
  void drain(std::uint64_t start);
  /// From when no burst waits at a bank, and no more writes have come.
  [[nodiscard]] std::uint64_t idle() const;

  const DramDevice& device_;
  std::size_t queue_;
  std::size_t few_writes_;
  DramBus bus_;
  std::vector<DramRank> ranks_;
  WaitingRoom reads_{queue_};
  WaitingRoom draining_{queue_};
  std::vector<std::pair<Bursts, std::uint64_t>> writes_;  ///< and when each was accepted
  std::uint64_t drain_begin_ = 0;
  std::uint64_t drain_end_ = 0;
  std::uint64_t now_ = 0;
  std::uint64_t done_ = 0;
};

}  // namespace hdcsim
