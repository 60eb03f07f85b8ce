// How far each thread and group is known to have got.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <utility>
#include <vector>

namespace hdcsim {

/// Sparse: it has entries only for those that were heard from through an atomic.
class VectorClock {
 public:
  [[nodiscard]] std::uint64_t at(std::uint64_t who) const {
    const auto found = std::ranges::lower_bound(entries_, who, {}, &Entry::first);
    return found != entries_.end() && found->first == who ? found->second : 0;
  }

  void raise(std::uint64_t who, std::uint64_t time) {
    auto found = std::ranges::lower_bound(entries_, who, {}, &Entry::first);
    if (found == entries_.end() || found->first != who) found = entries_.insert(found, {who, 0});
    found->second = std::max(found->second, time);
  }

  void join(const VectorClock& other) {
    if (other.entries_.empty()) return;
    std::vector<Entry> both;
    both.reserve(entries_.size() + other.entries_.size());
    std::ranges::merge(entries_, other.entries_, std::back_inserter(both));
    entries_.clear();
    for (const Entry& entry : both) {
      if (!entries_.empty() && entries_.back().first == entry.first) entries_.pop_back();
      entries_.push_back(entry);
    }
  }

 private:
  using Entry = std::pair<std::uint64_t, std::uint64_t>;
  std::vector<Entry> entries_;  ///< ascending
};

}  // namespace hdcsim
