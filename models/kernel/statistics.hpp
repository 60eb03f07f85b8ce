// What a machine reports: where the cycles went, and what each block did.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace hdcsim {

/// Every cycle of every core has exactly one cause. Its value is its position in causes().
enum class Cause : std::uint8_t {};
inline constexpr std::size_t kMaxCauses = 32;

struct CauseDeclaration {
  std::string_view name;
  std::string_view description;  ///< completes "In this cycle, the core"
  int place = 0;                 ///< among all causes, if not that of its block
};

/// Those that the blocks declare.
const std::vector<CauseDeclaration>& causes();
/// An undeclared name is a bug, and throws std::logic_error.
Cause cause_named(std::string_view name);

/// Core-cycles, by Cause.
using Breakdown = std::array<std::uint64_t, kMaxCauses>;

struct Statistics {
  std::uint64_t cycles = 0;
  std::uint64_t instructions = 0;
  Breakdown breakdown{};
  std::map<std::string, std::uint64_t, std::less<>> counters;
  std::map<std::string, std::uint64_t, std::less<>> units;  ///< how many of each kind there are

  /// Every declared counter at zero.
  static Statistics declared();

  /// A declared counter, for a block to keep a reference to.
  std::uint64_t& counter(std::string_view key);
  /// A declared counter, or the "instructions".
  [[nodiscard]] const std::uint64_t& count(const std::string& key) const {
    return key == "instructions" ? instructions : counters.at(key);
  }
  /// The counter `unit.busy_cycles`, for so many more units of that kind.
  std::uint64_t& add_unit(const std::string& unit, std::uint64_t count = 1);

  std::uint64_t& operator[](Cause cause) { return breakdown[static_cast<std::size_t>(cause)]; }
  std::uint64_t operator[](Cause cause) const { return breakdown[static_cast<std::size_t>(cause)]; }

  /// The share of the cycles in which units of each kind were busy.
  [[nodiscard]] std::map<std::string, double> utilisation() const;

  /// What happened after `earlier`.
  [[nodiscard]] Statistics since(const Statistics& earlier) const;
  /// Adds what happened next on the same machine.
  Statistics& operator+=(const Statistics& later);
  bool operator==(const Statistics&) const = default;
};

}  // namespace hdcsim
