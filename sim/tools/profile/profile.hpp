// Where in the program, in the banks and in time a run's cycles went.
#pragma once

#include <array>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include "isa/record.hpp"
#include "models/kernel/statistics.hpp"
#include "models/units/shared_memory/bank_use.hpp"

namespace hdcsim {

inline std::uint64_t sum(const Breakdown& breakdown) {
  return std::accumulate(breakdown.begin(), breakdown.end(), std::uint64_t{0});
}

/// A line that ran. One that uses a macro counts all that the macro did for it, and is followed by
/// the macro's lines, one deeper.
struct ProfiledLine {
  std::string file;  ///< its name alone
  std::uint32_t line = 0;
  std::string text;
  std::uint32_t depth = 0;
  std::uint64_t instructions = 0;
  Breakdown breakdown{};  ///< a stall belongs to the instruction that waited
  std::uint64_t conflict_passes = 0;
  double joules = 0;  ///< of its work, and its cycles' share of the leakage and the clock
  BankCounts banks;   ///< of its own accesses; empty if it has none

  [[nodiscard]] std::string place() const { return file + ":" + std::to_string(line); }
};

struct Interval {
  Cycle first = 0;
  Cycle cycles = 0;
  Breakdown breakdown{};                      ///< here `idle` includes `drain`
  std::map<std::string, double> utilisation;  ///< of the units that cores issue to
  std::uint64_t dram_bytes = 0;               ///< asked for
};

struct Profile {
  std::vector<ProfiledLine> lines;
  BankCounts banks;
  std::vector<Interval> intervals;
  /// One for each scalar result and each element of a SIMD operand; two for a tile unit's MAC.
  std::uint64_t operations = 0;
};

}  // namespace hdcsim
