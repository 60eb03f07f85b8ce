// The stretches of time in which a resource is taken. It suits work of many clocks at a time, where
// a Calendar would visit each.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace hdcsim {

class BusyTimes {
 public:
  /// The first time from `start` on that is not taken.
  [[nodiscard]] std::uint64_t first_free(std::uint64_t start) const {
    const std::size_t at = first_reaching(start);
    return at < taken_.size() && taken_[at].begin <= start ? taken_[at].end : start;
  }

  /// Takes the first `work` of free time from `start` on, in pieces if need be, and returns its
  /// end. No later booking starts before `now`.
  std::uint64_t book(std::uint64_t now, std::uint64_t start, std::uint64_t work) {
    std::uint64_t end = start + work;
    for (std::size_t at = first_reaching(start); at < taken_.size() && taken_[at].begin < end; ++at)
      end += taken_[at].end - std::max(taken_[at].begin, start);
    cover(now, start, end);
    return end;
  }

  /// Takes whatever is still free from `begin` up to `end`.
  void cover(std::uint64_t now, std::uint64_t begin, std::uint64_t end) {
    if (begin < taken_.back().begin || begin > taken_.back().end) return insert(now, begin, end);
    taken_.back().end = std::max(taken_.back().end, end);
  }

 private:
  struct Stretch {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
  };

  [[gnu::noinline]] void insert(std::uint64_t now, std::uint64_t begin, std::uint64_t end) {
    constexpr std::size_t kKept = 8;
    if (taken_.size() > kKept && taken_[taken_.size() / 2].end < now)
      taken_.erase(taken_.begin(), taken_.begin() + std::ssize(taken_) / 2);
    const auto first = taken_.begin() + static_cast<std::ptrdiff_t>(first_reaching(begin));
    const auto after =
        std::find_if(first, taken_.end(), [&](auto& one) { return one.begin > end; });
    if (first == after) return void(taken_.insert(first, {begin, end}));
    *first = {std::min(begin, first->begin), std::max(end, after[-1].end)};
    taken_.erase(first + 1, after);
  }

  [[nodiscard]] std::size_t first_reaching(std::uint64_t time) const {
    // Nearly all that is asked about is near the end.
    constexpr int kNear = 4;
    std::size_t at = taken_.size();
    for (int tries = 0; tries < kNear && at > 0; ++tries, --at) {
      if (taken_[at - 1].end < time) return at;
      if (taken_[at - 1].begin <= time) return at - 1;
    }
    return std::ranges::lower_bound(std::span(taken_).first(at), time, {}, &Stretch::end) -
           std::span(taken_).begin();
  }

  std::vector<Stretch> taken_ = std::vector<Stretch>(1);  ///< in order, and none touches the next
};

}  // namespace hdcsim
