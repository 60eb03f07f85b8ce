// What groups will do, found out without a machine. Timing mode lets a group stand for another only
// where this is alike.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <vector>

namespace hdcsim {

/// Of one or more groups of a launch.
struct Effort {
  enum Total : std::uint8_t { instructions, macs, shared_bytes, global_bytes, copied_bytes };

  std::array<std::uint64_t, 5> totals{};  ///< exact
  std::uint64_t weight = 0;    ///< instructions and memory lines: about what simulating them costs
  std::uint64_t heaviest = 0;  ///< of one group, if all its threads were like its longest
  /// How much each instruction does, measured in several ways, in units of about an instruction.
  std::vector<double> mix;

  Effort& operator+=(const Effort& more) {
    for (std::size_t i = 0; i < totals.size(); ++i) totals[i] += more.totals[i];
    weight += more.weight;
    heaviest = std::max(heaviest, more.heaviest);
    mix.resize(std::max(mix.size(), more.mix.size()));
    for (std::size_t i = 0; i < more.mix.size(); ++i) mix[i] += more.mix[i];
    return *this;
  }
};

/// Adds a group's effort to a sum. It must be called for the groups of a launch in their order.
using Survey = std::function<void(std::uint64_t group, Effort& sum)>;

}  // namespace hdcsim
