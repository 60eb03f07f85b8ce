// How values pass through an instruction, and which of them show in its record.
#pragma once

#include <bitset>
#include <vector>

#include "isa/program.hpp"

namespace hdcsim {

using RegisterSet = std::bitset<kRegisterCount>;

struct OperandFlow {
  explicit OperandFlow(const Instruction& instruction);

  RegisterSet reads;
  RegisterSet writes;
  RegisterSet
      steering;        ///< those read that decide a branch, an address, a size or the active lanes
  bool loads = false;  ///< with `stores`, a DMA transfer
  bool stores = false;
  bool atomic = false;
  bool reads_clock = false;
  std::uint8_t commutes = 0;  ///< as in Write
};

/// False if nothing from memory or the clock can reach a steering register, whatever path is taken.
bool data_may_steer(const Kernel& kernel, const std::vector<OperandFlow>& flows);

}  // namespace hdcsim
