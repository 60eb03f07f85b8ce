// How values pass through an instruction. Timing mode follows those that it skips before a program
// runs, and a trace those that depend on timing as it runs: both ask whether one of them steers.
#pragma once

#include <bitset>

#include "isa/instruction.hpp"

namespace hdcsim {

using RegisterSet = std::bitset<kRegisterCount>;

struct ValueFlow {
  explicit ValueFlow(const Instruction& instruction);

  RegisterSet reads;     ///< all of them, with the mask and the lanes that it keeps
  RegisterSet inputs;    ///< the operands that results and stored values are made from
  RegisterSet steering;  ///< those that decide a branch, an address, a size or the lanes accessed
  RegisterSet picking;   ///< those that choose an element within a register
  RegisterSet writes;
  const Operand* source = nullptr;  ///< the address that it reads from
  const Operand* sink = nullptr;    ///< and the one that it writes to
};

}  // namespace hdcsim
