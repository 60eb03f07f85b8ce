// The instruction table. Each family's rows stand beside their semantics in isa/instructions/.
#pragma once

#include <string>
#include <vector>

#include "isa/instruction.hpp"

namespace hdcsim {

struct Family {
  std::string_view title;
  std::string_view introduction;
  std::vector<Operation> operations;
};

const std::vector<Family>& instruction_table();

/// The row with this mnemonic, or null.
const Operation* find_operation(std::string_view mnemonic);

/// The halt at the end of a kernel that was written without one.
Instruction final_halt(std::uint32_t index, std::uint32_t origin);

/// The table as the Markdown page docs/instructions.md.
std::string instruction_reference();

}  // namespace hdcsim
