// The part of a kernel that decides which instructions a thread executes, and their sizes.
#pragma once

#include <optional>
#include <vector>

#include "isa/program.hpp"

namespace hdcsim {

/// An instruction's place in the slice. Registers are scalar ones, by index.
struct SliceStep {
  /// What a backward branch closes: the instructions from its target to `last`.
  struct Loop {
    std::uint32_t last = 0;
    bool reads_ids = false;             ///< so that `inputs` do not say all
    bool moves_addresses = false;       ///< by arithmetic that does not steer, and so not by `+=`
    std::vector<std::uint8_t> inputs;   ///< that decide what its further trips do
    std::vector<std::uint8_t> outputs;  ///< that they may change, and that may steer
  };

  bool steers = false;              ///< it is a branch, or a branch or a size needs its result
  bool places = false;              ///< that, or an address needs its result
  std::vector<std::uint8_t> sizes;  ///< whose values, with the path, decide its record
  std::vector<const Operand*> addresses;
  std::optional<Loop> loop;
};

/// A step for each instruction of a kernel that timing mode has planned. Nothing if scalar
/// arithmetic and scalar loads are not enough to follow it, as when lanes of data steer.
std::optional<std::vector<SliceStep>> steering_slice(const Program& program, const Kernel& kernel);

}  // namespace hdcsim
