// One DRAM channel: its banks, their row buffers, and the bus that they share.
#pragma once

#include <vector>

#include "models/kernel/statistics.hpp"
#include "models/memory/calendar.hpp"
#include "models/memory/dram_device.hpp"

namespace hdcsim {

/// All its times are in DRAM clocks.
class DramChannel {
 public:
  struct Burst {
    std::uint64_t bank;
    std::uint64_t row;
    bool write;
  };

  DramChannel(const DramDevice& device, Statistics& statistics);

  /// Returns the clock after the last of its data. No later burst arrives before `now`.
  std::uint64_t serve(const Burst& burst, std::uint64_t now, std::uint64_t arrival);

 private:
  static constexpr std::uint64_t kNoRow = ~std::uint64_t{0};

  /// A stretch of time in which a bank works on one row. The row stays open until the next visit.
  struct Visit {
    std::uint64_t row = kNoRow;
    std::uint64_t begin = 0;
    std::uint64_t open = 0;  ///< when the row can be read
    std::uint64_t end = 0;   ///< when it may be closed
  };

  Visit& visit_for(const Burst& burst, std::uint64_t now, std::uint64_t arrival);

  // Nothing happens during a refresh, so banks and bus keep a time that leaves refreshes out.
  [[nodiscard]] std::uint64_t without_refresh(std::uint64_t clock) const;
  [[nodiscard]] std::uint64_t refreshes_before(std::uint64_t time) const { return time / awake_; }

  DramDevice device_;
  std::uint64_t awake_;  ///< between two refreshes
  std::vector<std::vector<Visit>> banks_;
  Calendar bus_{1};
  Calendar activations_{4};
  std::uint64_t& row_hits_;
  std::uint64_t& row_opens_;
  std::uint64_t& row_conflicts_;
};

}  // namespace hdcsim
