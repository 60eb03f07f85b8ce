// Skips ahead through a long launch whose groups behave alike. It simulates windows of groups
// spread over the launch, and gives the groups between them the average of the windows on either
// side.
#pragma once

#include <cstdint>

#include "models/kernel/statistics.hpp"

namespace hdcsim {

class GroupSampler {
 public:
  /// `at_once` groups run together. `budget` is about how much work is worth simulating.
  GroupSampler(std::uint64_t at_once, std::uint64_t budget) : window_(at_once), budget_(budget) {}

  /// Call when a group has finished. Returns how many of the `waiting` groups to leave out now.
  std::uint64_t group_finished(const Statistics& totals, std::uint64_t cycle,
                               std::uint64_t waiting);

  /// What the groups left out would have added, on a machine with so many cores.
  Statistics estimate(std::uint64_t cores);

 private:
  [[nodiscard]] std::uint64_t groups_to_skip(std::uint64_t window_work,
                                             std::uint64_t waiting) const;
  void add(const Statistics& sample, double times);

  std::uint64_t window_;  ///< in groups
  std::uint64_t budget_;
  std::uint64_t finished_ = 0;  ///< in this window
  std::uint64_t samples_ = 0;
  std::uint64_t disagreements_ = 0;
  bool started_ = false;
  Statistics at_start_;  ///< of this window
  Statistics
      previous_;  ///< the window before, if it is of the same size and nothing was skipped since

  Statistics last_sample_;
  std::uint64_t last_sample_groups_ = 1;
  std::uint64_t last_skip_ = 0;
  std::uint64_t skipped_ = 0;
  Statistics estimate_;
};

}  // namespace hdcsim
