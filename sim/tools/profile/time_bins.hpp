// Counts over time in a fixed space: when a run outgrows the bins, neighbours merge.
#pragma once

#include <algorithm>
#include <vector>

#include "isa/record.hpp"

namespace hdcsim {

class TimeBins {
 public:
  static constexpr std::size_t kBins = 128;

  explicit TimeBins(std::size_t channels) : channels_(channels), counts_(kBins * channels) {}

  /// Makes room for every cycle before `end`.
  void cover(Cycle end) {
    while (end > 0 && ((end - 1) >> shift_) >= kBins) merge_pairs();
  }

  void add_at(std::size_t channel, Cycle cycle, std::uint64_t amount) {
    cover(cycle + 1);
    counts_[(cycle >> shift_) * channels_ + channel] += amount;
  }

  /// Adds one for each of `cycles` cycles.
  void add_span(std::size_t channel, Cycle first, Cycle cycles) {
    const Cycle end = first + cycles;
    cover(end);
    while (first < end) {
      const Cycle stop = std::min(end, ((first >> shift_) + 1) << shift_);
      add_at(channel, first, stop - first);
      first = stop;
    }
  }

  [[nodiscard]] Cycle width() const { return Cycle{1} << shift_; }
  [[nodiscard]] std::uint64_t at(std::size_t channel, Cycle cycle) const {
    return counts_.at((cycle >> shift_) * channels_ + channel);
  }

 private:
  void merge_pairs() {
    std::vector<std::uint64_t> merged(counts_.size());
    for (std::size_t i = 0; i < counts_.size(); ++i)
      merged[i / channels_ / 2 * channels_ + i % channels_] += counts_[i];
    counts_ = std::move(merged);
    ++shift_;
  }

  std::size_t channels_;
  std::vector<std::uint64_t> counts_;
  unsigned shift_ = 0;
};

}  // namespace hdcsim
