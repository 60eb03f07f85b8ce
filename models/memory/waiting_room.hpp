// A bounded queue whose entries leave in any order, each at a known time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace hdcsim {

class WaitingRoom {
 public:
  explicit WaitingRoom(std::size_t places) : stays_(places) {}

  /// When there is a place, behind so many `ahead` who have entered and not yet stayed. Those who
  /// are booked to arrive later keep nobody out.
  [[nodiscard]] std::uint64_t enter(std::uint64_t arrival, std::size_t ahead = 0) const {
    const std::size_t at = first_ + ahead;
    const Stay& place = stays_[at < stays_.size() ? at : at - stays_.size()];
    return place.arrival > arrival ? arrival : std::max(arrival, place.until);
  }

  /// Takes the place that is free first.
  void stay(std::uint64_t arrival, std::uint64_t until) {
    const std::size_t size = stays_.size();
    std::size_t at = first_;
    first_ = first_ + 1 == size ? 0 : first_ + 1;
    // Most leave in the order in which they came, and so stay last.
    while (at != first_) {
      const std::size_t before = (at == 0 ? size : at) - 1;
      if (stays_[before].until <= until) break;
      stays_[at] = stays_[before];
      at = before;
    }
    stays_[at] = {arrival, until};
  }

 private:
  struct Stay {
    std::uint64_t arrival = 0;
    std::uint64_t until = 0;
  };

  std::vector<Stay> stays_;  ///< a ring, in the order of leaving
  std::size_t first_ = 0;
};

}  // namespace hdcsim
