// Skips ahead through a long launch, and bounds the error of doing so. It cuts the groups into
// windows, sorts those into kinds by a survey of their work, and estimates those that it leaves
// out from simulated windows of their kind.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "models/machine/window_kind.hpp"

namespace hdcsim {

/// The last-level cache, whose contents skipping changes. All are 0 for a machine without one.
struct CacheFacts {
  std::uint64_t lines = 0;
  double transfer_cycles = 0;  ///< of a line, at the DRAM's peak
  double miss_cycles = 0;      ///< generously
};

class GroupSampler {
 public:
  struct Plan {
    Survey survey;
    std::uint64_t budget = 0;  ///< about how much weight is worth simulating
    std::uint64_t groups = 0;
    std::uint64_t places = 0;  ///< for groups, which the first ones have just taken
    CacheFacts cache;
  };

  /// `totals` are the machine's, which it goes on reading.
  GroupSampler(Plan plan, const Statistics& totals);

  /// `group` leaves its place in cycle `end`. Returns who takes it: `next`, or else a later group.
  std::uint64_t replace(std::uint64_t group, std::uint64_t end, std::uint64_t next);

  /// The finished launch, with estimates for the groups that were left out.
  [[nodiscard]] Statistics whole(std::uint64_t cores) const;
  /// Lines that those groups might have left in the cache.
  [[nodiscard]] std::uint64_t missing_lines(const Statistics& whole) const;

 private:
  struct Window {
    std::uint64_t first = 0;
    std::uint64_t groups = 0;
    Effort effort;
    /// None if one of its groups outlasts the others: then it is simulated, and is no sample.
    WindowKind* kind = nullptr;
    std::optional<std::size_t> sample;  ///< its number in its kind
    bool witness = false;
    std::uint64_t finished = 0;
    Stays stays;
  };

  [[nodiscard]] std::uint64_t count(const char* counter) const;
  [[nodiscard]] bool worth_sampling(std::uint64_t taken) const;
  [[nodiscard]] bool steady(std::uint64_t taken, std::uint64_t now) const;
  void note_stay(std::uint64_t group, std::uint64_t cycles);
  std::uint64_t start_window(std::uint64_t next, bool is_steady);
  [[nodiscard]] bool short_sample_running() const;
  Window& ahead(std::size_t index);
  WindowKind& kind_of(const Effort& effort);
  [[nodiscard]] bool dispensable(const Window& window) const;
  [[nodiscard]] std::uint64_t disturbance(std::uint64_t skipped_cycles) const;

  const Plan plan_;
  const Statistics& totals_;
  const Statistics at_launch_;
  std::map<std::uint64_t, std::uint64_t> arrivals_;  ///< of the groups that have a place

  std::uint64_t window_weight_;
  std::uint64_t surveyed_ = 0;               ///< groups
  std::deque<Window> ahead_;                 ///< surveyed, but not started
  std::map<std::uint64_t, Window> running_;  ///< by their first groups
  std::deque<WindowKind> kinds_;
  WindowKind* sampling_ = nullptr;  ///< if the latest window to start is a sample
  Statistics at_window_;

  Effort simulated_;
  Effort skipped_;
  std::uint64_t skipped_groups_ = 0;
  std::uint64_t landed_at_ = 0;  ///< the group after the last skip
  std::uint64_t fills_at_landing_ = 0;
  std::uint64_t longest_stay_ = 0;  ///< of the groups that had a place during a skip

  // Cycles.
  std::uint64_t exact_until_ = 0;  ///< the first skip
  std::uint64_t last_arrival_ = 0;
  std::uint64_t next_to_last_end_ = 0;
  std::uint64_t last_end_ = 0;
};

}  // namespace hdcsim
