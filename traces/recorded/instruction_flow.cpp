#include "traces/recorded/instruction_flow.hpp"

#include <algorithm>

#include "isa/operand_syntax.hpp"
#include "traces/recorded/record_coding.hpp"

namespace hdcsim {
namespace {

using Form = OperandSyntax::Form;

/// Integer atomics of one kind and type leave the same value in any order. Float sums do not.
std::uint8_t commuting_kind(const Instruction& instruction) {
  constexpr std::array<std::string_view, 8> kKinds{"add", "min", "max", "and",
                                                   "or",  "xor", "inc", "dec"};
  std::string_view name = instruction.operation->mnemonic;
  name.remove_prefix(name.find('.') + 1);
  if (name == "sub" || name == "count") name = "add";
  const auto* kind = std::ranges::find(kKinds, name);
  if (kind == kKinds.end() || !is_integer(instruction.type)) return 0;
  return static_cast<std::uint8_t>(1 + (kind - kKinds.begin()) * kTypeCount +
                                   static_cast<std::size_t>(instruction.type));
}

/// Everything that says where and how much, rather than what.
RegisterSet placing_registers(const Instruction& instruction) {
  RegisterSet found;
  if (instruction.masked) found.set(Register{File::flag, instruction.mask}.id());
  const Signature signature = signature_of(*instruction.operation);
  for (std::size_t n = 0; n < signature.operands.size(); ++n) {
    const Operand& operand = instruction.operands[n];
    const OperandSyntax& syntax = signature.operands[n];
    const bool places = syntax.form == Form::integer || syntax.name == "vi";
    if (operand.has_base || (places && operand.kind == Operand::Kind::reg))
      found.set(operand.reg.id());
    if (operand.has_step_register) found.set(Register{File::scalar, operand.step_register}.id());
  }
  return found;
}

}  // namespace

OperandFlow::OperandFlow(const Instruction& instruction) {
  const Timing timing = instruction.timing;
  for (const std::uint8_t id : instruction.reads) reads.set(id);
  for (const std::uint8_t id : instruction.writes) writes.set(id);
  atomic = timing >= Timing::atomic && timing <= Timing::atomic_float;
  stores =
      atomic || timing == Timing::store || timing == Timing::tile_store || timing == Timing::dma;
  loads = touches_memory(timing) && (!stores || timing == Timing::dma);
  reads_clock = instruction.operation->mnemonic == "time";
  if (atomic) commutes = commuting_kind(instruction);
  if (touches_memory(timing) || timing == Timing::reduce) {
    steering = placing_registers(instruction);
  } else if (writes.none()) {
    steering = reads;  // a branch, or a setting such as the vector length
  }
}

bool data_may_steer(const Kernel& kernel, const std::vector<OperandFlow>& flows) {
  RegisterSet from_data;
  for (bool grew = true; grew;) {
    const RegisterSet before = from_data;
    for (std::uint32_t i = kernel.first; i < kernel.end; ++i) {
      const OperandFlow& flow = flows[i];
      if ((flow.steering & from_data).any()) return true;
      if (flow.loads || flow.atomic || flow.reads_clock || (flow.reads & from_data).any())
        from_data |= flow.writes;
    }
    grew = from_data != before;
  }
  return false;
}

}  // namespace hdcsim
