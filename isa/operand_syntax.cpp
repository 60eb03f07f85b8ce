#include "isa/operand_syntax.hpp"

#include <algorithm>
#include <string>

namespace hdcsim {
namespace {

using Form = OperandSyntax::Form;
using Role = OperandSyntax::Role;

bool is_mark(char c) { return c == '~' || c == '#'; }

OperandSyntax parse_operand(std::string_view word, const Traits& traits) {
  const char mark = word.front();
  if (is_mark(mark)) word.remove_prefix(1);
  OperandSyntax syntax;
  syntax.name = word.substr(0, word.find('='));
  if (syntax.name != word) {
    syntax.fallback = std::stoll(std::string(word.substr(syntax.name.size() + 1)));
  } else if (word.front() == '[') {
    syntax.form = Form::address;
  } else if (word == "label") {
    syntax.form = Form::label;
  } else if (word.size() == 2 && (word[0] == 't' || file_row(word[0]) < kRegisterFiles.size())) {
    syntax.written = word[1] == 'd' || word[1] == 'm';
    syntax.read = word[1] != 'd';
    syntax.form = word[0] == 't' ? Form::tile_operand : Form::reg;
    syntax.file = word[0] == 't' ? File::x : File{file_row(word[0])};
    if (word[1] <= 'c' && word[0] == 'r') syntax.form = Form::typed_scalar;
    if (word[1] <= 'c' && word[0] == 'v') syntax.form = Form::lanes;
    if (word != "vi" && traits.control != Control::branch) syntax.role = Role::data;
  }
  if (is_mark(mark)) syntax.role = mark == '~' ? Role::data : Role::picks;
  return syntax;
}

std::uint8_t fields_of(const Traits& traits) {
  using enum Control;
  std::uint8_t fields = traits.fills;
  if (traits.control == jump || traits.control == branch || traits.control == loop)
    fields |= field::kTaken;
  if (traits.control == wait) fields |= field::kResults;
  if (traits.memory != MemoryUse::none) fields |= field::kAccess;
  if (traits.memory == MemoryUse::transfer) fields |= field::kDestination;
  return fields;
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
    signature.operands.push_back(parse_operand(rest.substr(0, comma), operation.traits));
    rest.remove_prefix(std::min(comma + 2, rest.size()));
  }
  return signature;
}

std::string operands_text(const Operation& operation) {
  std::string text(operation.operands);
  std::erase_if(text, is_mark);
  return text;
}

void decode(Instruction& instruction) {
  const Operation& operation = *instruction.operation;
  const Signature signature = signature_of(operation);
  instruction.execute = operation.semantics.select(instruction.type);
  const Traits& traits = operation.traits;
  const bool floats = is_float(instruction.type) || is_float(instruction.source_type);
  instruction.timing =
      timing_named(floats && !traits.float_timing.empty() ? traits.float_timing : traits.timing);
  instruction.control = traits.control;
  instruction.memory = traits.memory;
  instruction.fills = fields_of(traits);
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
