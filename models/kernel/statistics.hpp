// What a machine reports: where the cycles went, and what each block did.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace hdcsim {

/// Every cycle of every core has exactly one of these.
// clang-format off
enum class Cause : std::uint8_t {
  issue, scalar, branch, simd_busy, simd_latency, flags, reduction, tile_busy, tile_latency,
  load_store_busy, shared_memory, global_memory, dma, barrier, spill, swap, drain, idle,
};

struct CauseDeclaration {
  std::string_view name;
  std::string_view description;
};

inline constexpr std::array<CauseDeclaration, 18> kCauses{{
    {"issue", "issued at least one instruction"},
    {"scalar", "waited for a scalar result"},
    {"branch", "waited after a taken branch"},
    {"simd_busy", "waited for a SIMD pipe to be free"},
    {"simd_latency", "waited for a SIMD result"},
    {"flags", "waited for a flag register, or made extra passes because it has too few"},
    {"reduction", "waited for the reduction tree or its result"},
    {"tile_busy", "waited for the tile unit to be free"},
    {"tile_latency", "waited for an accumulator, or for the tile unit to be enabled"},
    {"load_store_busy", "waited for its load/store port to be free"},
    {"shared_memory", "waited for shared memory"},
    {"global_memory", "waited for global memory"},
    {"dma", "waited for a DMA transfer"},
    {"barrier", "waited at a barrier"},
    {"spill", "moved register state that does not fit in its register file"},
    {"swap", "waited for a thread to be moved into a slot"},
    {"drain", "had no thread left, but work in flight"},
    {"idle", "had nothing to do"},
}};
// clang-format on

struct Statistics {
  std::uint64_t cycles = 0;
  std::uint64_t instructions = 0;
  std::array<std::uint64_t, kCauses.size()> breakdown{};  ///< core-cycles, by Cause
  std::map<std::string, std::uint64_t, std::less<>> counters;
  std::map<std::string, std::uint64_t, std::less<>> units;  ///< how many of each kind there are

  /// Every declared counter at zero.
  static Statistics declared();

  /// A declared counter, for a block to keep a reference to.
  std::uint64_t& counter(std::string_view key);
  /// The counter `unit.busy_cycles`, for one more unit of that kind.
  std::uint64_t& add_unit(const std::string& unit);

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
