#include "isa/operand_syntax.hpp"

#include <algorithm>
#include <string>

namespace hdcsim {
namespace {

using Form = OperandSyntax::Form;

OperandSyntax parse_operand(std::string_view word) {
  OperandSyntax syntax;
  syntax.name = word.substr(0, word.find('='));
  if (syntax.name != word) {
    syntax.fallback = std::stoll(std::string(word.substr(syntax.name.size() + 1)));
  } else if (word.front() == '[') {
    syntax.form = Form::address;
  } else if (word == "label") {
    syntax.form = Form::label;
  } else if (word.size() == 2) {
    syntax.written = word[1] == 'd' || word[1] == 'm';
    syntax.read = word[1] != 'd';
    syntax.form = word[0] == 't' ? Form::tile_operand : Form::reg;
    const auto* file = std::ranges::find(kRegisterFiles, word[0], &RegisterFile::letter);
    syntax.file = word[0] == 't' ? File::x : static_cast<File>(file - kRegisterFiles.begin());
    if (word[1] <= 'c' && word[0] == 'r') syntax.form = Form::typed_scalar;
    if (word[1] <= 'c' && word[0] == 'v') syntax.form = Form::lanes;
  }
  return syntax;
}

Timing float_counterpart(Timing timing) {
  switch (timing) {
    case Timing::scalar:
    case Timing::scalar_multiply:
      return Timing::scalar_float;
    case Timing::simd_integer:
      return Timing::simd_float;
    case Timing::atomic:
      return Timing::atomic_float;
    default:
      return timing;
  }
}

}  // namespace

Signature signature_of(const Operation& operation) {
  constexpr std::string_view kMask = " if fa";
  std::string_view rest = operation.operands;
  Signature signature;
  signature.maskable = rest.ends_with(kMask);
  if (signature.maskable) rest.remove_suffix(kMask.size());
  while (!rest.empty()) {
    const std::size_t comma = std::min(rest.find(", "), rest.size());
    signature.operands.push_back(parse_operand(rest.substr(0, comma)));
    rest.remove_prefix(std::min(comma + 2, rest.size()));
  }
  return signature;
}

void decode(Instruction& instruction) {
  const Operation& operation = *instruction.operation;
  const Signature signature = signature_of(operation);
  instruction.execute = operation.semantics.select(instruction.type);
  instruction.timing = operation.timing;
  if (is_float(instruction.type) || is_float(instruction.source_type)) {
    instruction.timing = float_counterpart(operation.timing);
  }
  instruction.reads = instruction.writes = {};
  instruction.only_vectors = !instruction.masked;
  if (instruction.masked) instruction.reads.add({File::flag, instruction.mask});
  for (std::size_t i = 0; i < signature.operands.size(); ++i) {
    const Operand& operand = instruction.operands[i];
    const OperandSyntax& syntax = signature.operands[i];
    if (!operand.is(File::vector)) instruction.only_vectors = false;
    if (operand.kind == Operand::Kind::reg) {
      // A masked instruction keeps the old value of the other lanes.
      if (syntax.read || instruction.masked) instruction.reads.add(operand.reg);
      if (syntax.written) instruction.writes.add(operand.reg);
    }
    if (operand.has_base) instruction.reads.add(operand.reg);
    if (operand.has_step_register) instruction.reads.add({File::scalar, operand.step_register});
  }
}

}  // namespace hdcsim
