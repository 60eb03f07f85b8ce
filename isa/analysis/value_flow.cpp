#include "isa/analysis/value_flow.hpp"

#include "isa/operand_syntax.hpp"

namespace hdcsim {

ValueFlow::ValueFlow(const Instruction& instruction) {
  using Role = OperandSyntax::Role;
  for (const RegisterId id : instruction.reads) reads.set(id);
  for (const RegisterId id : instruction.writes) writes.set(id);
  if (instruction.masked && instruction.memory != MemoryUse::none)
    steering.set(Register{File::flag, instruction.mask}.id());
  const Signature signature = signature_of(*instruction.operation);
  for (std::size_t n = 0; n < signature.operands.size(); ++n) {
    const Operand& operand = instruction.operands[n];
    const OperandSyntax& syntax = signature.operands[n];
    if (operand.kind == Operand::Kind::address) {
      if (operand.has_base) steering.set(operand.reg.id());
      if (operand.has_step_register)
        steering.set(Register{File::scalar, operand.step_register}.id());
      if (instruction.memory != MemoryUse::store) source = &operand;
      if (instruction.memory != MemoryUse::load && sink == nullptr) sink = &operand;
    } else if (operand.kind == Operand::Kind::reg && syntax.read) {
      inputs.set(operand.reg.id());
      if (syntax.role == Role::steers) steering.set(operand.reg.id());
      if (syntax.role == Role::picks) picking.set(operand.reg.id());
    }
  }
}

}  // namespace hdcsim
