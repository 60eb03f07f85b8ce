// The chips of a channel that act together: their banks, open rows and refreshes.
#pragma once

#include <vector>

#include "models/kernel/statistics.hpp"
#include "models/memory/busy_times.hpp"
#include "models/memory/dram_device.hpp"
#include "models/memory/waiting_room.hpp"

namespace hdcsim {

/// One or more bursts to one row, which wait and go together.
struct Bursts {
  std::uint64_t rank;
  std::uint64_t bank;  ///< in its rank; neighbours are in different groups
  std::uint64_t row;
  bool write;
  std::uint64_t count = 1;
};

/// What the ranks of a channel share.
struct DramBus {
  BusyTimes data;
  std::uint64_t driver = 1;  ///< of the latest burst: 0 for the controller, and then the ranks
};

/// All its times are in DRAM clocks.
class DramRank {
 public:
  struct Served {
    std::uint64_t entered;  ///< its bank's queue
    std::uint64_t command;  ///< the last
  };

  /// Each bank's queue has `window` places.
  DramRank(const DramDevice& device, std::uint64_t first_refresh, std::uint64_t window,
           Statistics& statistics);

  /// No later burst arrives before `now`.
  Served serve(const Bursts& bursts, DramBus& bus, std::uint64_t now, std::uint64_t arrival);
  /// By when all bursts are over, if those that others overtook were as late as that made them.
  [[nodiscard]] std::uint64_t last_command() const { return last_command_; }

 private:
  static constexpr std::uint64_t kNoRow = ~std::uint64_t{0};

  /// A stretch of time in which a bank works on one row. The row stays open until the next visit.
  struct Visit {
    std::uint64_t row = kNoRow;
    std::uint64_t asked = 0;
    std::uint64_t begin = 0;
    std::uint64_t open = 0;     ///< when the row can be read
    std::uint64_t command = 0;  ///< the last
    std::uint64_t end = 0;      ///< when it may be closed
    std::uint64_t requests = 0;
  };
  using Visits = std::vector<Visit>;

  struct Bank {
    WaitingRoom queue;
    std::size_t group;
    Visits visits{Visit{}};
  };

  struct Group {
    BusyTimes commands;
    BusyTimes activations;
  };

  Visits::iterator visit_for(const Bursts& bursts, std::uint64_t now, std::uint64_t arrival);
  void activate(Visit& visit, Group& group, std::uint64_t now, std::uint64_t earliest);
  void delay_later(Visits& visits, Visits::iterator visit);

  /// Of the refresh that began last by then; 0 before the first.
  std::uint64_t refresh_end(std::uint64_t clock) {
    if (clock - period_begin_ >= period_length_) find_period(clock);
    return refresh_end_;
  }
  void find_period(std::uint64_t clock);
  /// The first clock from that one on that is outside a refresh.
  std::uint64_t awake(std::uint64_t clock) { return std::max(clock, refresh_end(clock)); }

  const DramDevice device_;
  std::uint64_t first_refresh_;
  // From one refresh to the next, around the clock that was last asked about.
  std::uint64_t period_begin_ = 0;
  std::uint64_t period_length_ = first_refresh_;
  std::uint64_t refresh_end_ = 0;
  std::uint64_t window_;
  std::vector<Bank> banks_;
  std::vector<Group> groups_;
  BusyTimes activations_;
  BusyTimes four_activations_;  ///< in quarters of a clock
  BusyTimes no_reads_;
  BusyTimes no_writes_;
  std::uint64_t last_command_ = 0;
  std::uint64_t& row_hits_;
  std::uint64_t& row_opens_;
  std::uint64_t& row_conflicts_;
};

}  // namespace hdcsim
