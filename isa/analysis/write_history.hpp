// Who last wrote each byte of a memory, and whether its value could differ on another machine.
#pragma once

#include <cstdint>
#include <map>

#include "isa/record.hpp"

namespace hdcsim {

/// A thread between two of its barriers.
struct Phase {
  static constexpr std::uint64_t kSeveral = ~std::uint64_t{0};  ///< for `group` or `thread`

  std::uint64_t launch = 0;
  std::uint64_t group = 0;
  std::uint64_t thread = 0;
  std::uint64_t barriers = 0;

  /// Whether a barrier or the end of a launch lies between this and `later`.
  [[nodiscard]] bool closed_before(const Phase& later) const {
    return launch < later.launch || (group == later.group && barriers < later.barriers);
  }
  /// Whether another machine could run `later` first.
  [[nodiscard]] bool races_with(const Phase& later) const {
    return !closed_before(later) && *this != later;
  }
  /// Stands for both this and an earlier phase that races with it.
  [[nodiscard]] Phase joined(const Phase& earlier) const {
    return {launch, group == earlier.group ? group : kSeveral, kSeveral, barriers};
  }
  bool operator==(const Phase&) const = default;
};

struct Write {
  Phase phase;
  bool atomic = false;
  /// Writes with the same number, other than 0, leave the same value in any order.
  std::uint8_t commutes = 0;
  bool varies = false;  ///< the value depends on timing

  bool operator==(const Write&) const = default;
};

class WriteHistory {
 public:
  /// Whether what `reader` finds there depends on timing.
  [[nodiscard]] bool varies(const Access& access, const Phase& reader) const;
  void write(const Access& access, const Write& write);

 private:
  struct Run {
    std::uint64_t start;
    Write write;
  };
  using Runs = std::map<std::uint64_t, Run>;

  void write_range(std::uint64_t start, std::uint64_t end, const Write& write);

  Runs runs_;  ///< by their ends; bytes that were never written are in none
};

}  // namespace hdcsim
