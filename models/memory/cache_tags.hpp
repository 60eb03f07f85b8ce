// What a set-associative cache knows about its lines. It holds no data.
#pragma once

#include <vector>

#include "models/kernel/pipe.hpp"

namespace hdcsim {

/// A set is a ring of ways in the order of their last use. A miss only turns the ring by one.
class CacheTags {
 public:
  static constexpr std::uint64_t kNoLine = ~std::uint64_t{0};

  /// The masks have a bit for each sector.
  struct alignas(32) Way {
    std::uint64_t line = kNoLine;
    Cycle filled = 0;  ///< when the `arriving` sectors are there
    std::uint32_t valid = 0;
    std::uint32_t arriving = 0;
    std::uint32_t dirty = 0;
    bool unused = false;  ///< it was prefetched, and no load has asked for it

    /// When a request that starts in `cycle` can have these valid sectors.
    [[nodiscard]] Cycle ready(std::uint32_t sectors, Cycle cycle) const {
      return std::max(cycle, (sectors & arriving) != 0 ? filled : 0);
    }
    void fill(std::uint32_t sectors, Cycle asked, Cycle arrives) {
      arriving = filled > asked ? arriving | sectors : sectors;
      valid |= sectors;
      filled = std::max(filled, arrives);
    }
  };

  CacheTags(std::uint64_t bytes, std::uint64_t line_bytes, std::uint64_t ways)
      : ways_(std::clamp<std::uint64_t>(bytes / line_bytes, 1, ways)),
        sets_(std::max<std::uint64_t>(bytes / line_bytes / ways_, 1)) {}

  /// The way that holds the line if that was the last to be used in its set, or else null.
  Way* latest(std::uint64_t line) {
    const std::uint64_t number = sets_.remainder(line);
    if (number >= set_count_) return nullptr;
    Way* way = sets_in_use_[number].latest;
    return way->line == line ? way : nullptr;
  }

  /// The way that holds the line, or else the least recently used one of its set. Either is now
  /// the most recently used.
  Way& use(std::uint64_t line) {
    Set& set = set_of(line);
    if (set.latest->line == line) return *set.latest;
    // The order within a ring follows no pattern, so all ways are compared, with no branch.
    Way* found = nullptr;
    for (Way* way = set.first; way != set.first + ways_; ++way)
      found = way->line == line ? way : found;
    if (found != nullptr) return promote(set, found);
    set.latest = newer(set, set.latest);
    return *set.latest;
  }

  /// The way that holds the line, or null. The order of use stays as it is.
  Way* find(std::uint64_t line) {
    const Set& set = set_of(line);
    Way* const way = std::ranges::find(set.first, set.first + ways_, line, &Way::line);
    return way == set.first + ways_ ? nullptr : way;
  }

  /// Empties the way that holds the line, if there is one, and makes it the next to be used.
  void drop(std::uint64_t line) {
    Way* const way = find(line);
    if (way == nullptr) return;
    Set& set = set_of(line);
    promote(set, way) = {};
    set.latest = older(set, set.latest);
  }

  void clear() {
    sets_in_use_.clear();
    blocks_.clear();
    set_count_ = 0;
  }

 private:
  struct Set {
    Way* first = nullptr;
    Way* latest = nullptr;
  };

  // The way newer than the latest is the oldest.
  [[nodiscard]] Way* newer(const Set& set, Way* way) const {
    return (way == set.first ? way + ways_ : way) - 1;
  }
  [[nodiscard]] Way* older(const Set& set, Way* way) const {
    return way + 1 == set.first + ways_ ? set.first : way + 1;
  }

  Way& promote(Set& set, Way* way) const {
    if (older(set, way) == set.latest) return *(set.latest = way);
    const Way used = *way;
    for (; way != set.latest; way = newer(set, way)) *way = *newer(set, way);
    return *way = used;
  }

  Set& set_of(std::uint64_t line) {
    const std::uint64_t number = sets_.remainder(line);
    if (number >= set_count_) [[unlikely]]
      grow(number);
    return sets_in_use_[number];
  }

  /// Sets are made up to the highest one used, so that a small run starts quickly.
  [[gnu::noinline]] void grow(std::uint64_t number) {
    // The padding keeps sets that are a power of two apart from clashing in the host's own cache.
    constexpr std::uint64_t kSetsBetweenPads = 16;
    constexpr std::uint64_t kPad = 2;
    const std::uint64_t added =
        std::min(std::max(number + 1, 2 * set_count_), sets_.value()) - set_count_;
    Way* const block = blocks_.emplace_back(added * ways_ + added / kSetsBetweenPads * kPad).data();
    for (std::uint64_t i = 0; i < added; ++i) {
      Way* const first = block + i * ways_ + i / kSetsBetweenPads * kPad;
      sets_in_use_.push_back({first, first});
    }
    set_count_ += added;
  }

  std::uint64_t ways_;
  Divisor sets_;
  std::uint64_t set_count_ = 0;
  std::vector<Set> sets_in_use_;
  std::vector<std::vector<Way>> blocks_;
};

}  // namespace hdcsim
