// How far each thread and group is known to have got.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace hdcsim {

/// A lock passes all that its holders knew to the next, so clocks grow as large as the launch. They
/// are therefore trees that share their unchanged branches, and work on two costs only their
/// difference.
class VectorClocks {
  static constexpr unsigned kDigitBits = 2;
  struct Node {
    std::uint64_t time = 0;  ///< of a leaf
    std::array<std::shared_ptr<const Node>, 1 << kDigitBits> branches;
  };

 public:
  /// A value, cheap to copy. Null is zero for everyone.
  using Clock = std::shared_ptr<const Node>;

  /// For those who are numbered from 0 to `last`.
  explicit VectorClocks(std::uint64_t last = 0);

  [[nodiscard]] std::uint64_t at(const Clock& clock, std::uint64_t who) const;
  [[nodiscard]] Clock raised(const Clock& clock, std::uint64_t who, std::uint64_t time);
  /// The later time of each. That is `a` itself if `b` has no news.
  [[nodiscard]] Clock joined(const Clock& a, const Clock& b) { return joined(a, b, levels_); }

  /// The nodes that raising and joining have visited.
  [[nodiscard]] std::uint64_t steps() const { return steps_; }

 private:
  /// Holding the operands keeps their addresses from being used again.
  struct Join {
    Clock a;
    Clock b;
    Clock result;
  };

  static std::size_t digit(std::uint64_t who, unsigned level) {
    return who >> (level - 1) * kDigitBits & ((1 << kDigitBits) - 1);
  }
  Clock raised(const Clock& clock, std::uint64_t who, std::uint64_t time, unsigned level);
  Clock joined(const Clock& a, const Clock& b, unsigned level);

  unsigned levels_;
  /// A cache, so that clocks which grew apart are not compared afresh each time. Each level has its
  /// own sets, or the many joins near the leaves would push out the few that spare them.
  std::vector<std::array<Join, 4>> recent_;
  std::uint64_t steps_ = 0;
};

}  // namespace hdcsim
