// Follows, before a program runs, which of its values timing mode would not know, and which buffers
// each of its accesses can reach.
#pragma once

#include <algorithm>
#include <bitset>
#include <vector>

#include "isa/program.hpp"

namespace hdcsim {

/// A set of shared memory (bit 0) and buffers. The buffers past its size share its last bit.
using Regions = std::bitset<128>;

constexpr std::size_t region_of_buffer(std::size_t buffer) {
  return std::min(buffer + 1, Regions().size() - 1);
}

struct InstructionFlow {
  bool skipped = false;  ///< its values are skipped arithmetic, or come from some
  bool steered = false;  ///< such a value decides its path, its size or its addresses
  Regions reads;
  Regions writes;
};

/// An entry for each instruction.
std::vector<InstructionFlow> follow_values(const Program& program);

}  // namespace hdcsim
