#include <cmath>
#include <set>

#include <fmt/core.h>

#include "isa/assembler/assembler.hpp"
#include "isa/assembler/expression.hpp"
#include "isa/numbers/formats.hpp"
#include "isa/operand_syntax.hpp"

namespace hdcsim {
namespace {

using Form = OperandSyntax::Form;

/// A number stands in for a name that the listing could not declare, such as `x1` or `nan`.
std::string buffer_name(const Program& program, std::size_t index) {
  static const Scope built_in = scope_with({});
  const std::string& name = program.buffers[index];
  const bool usable = !is_reserved({Token::Kind::word, name}) && built_in.find(name) == nullptr &&
                      name.find('.') == std::string::npos;
  return usable ? name : fmt::format("buffer.{}", index);
}

/// An integer, by the buffer's name if it is an address in one.
std::string integer_text(const Program& program, std::uint64_t value) {
  const std::uint64_t segment = nearest_segment(value);
  const auto offset = static_cast<std::int64_t>(value - segment_address(segment));
  std::string base;
  if (segment == kSharedSegment) base = "shared.base";
  if (segment >= kFirstBufferSegment && segment - kFirstBufferSegment < program.buffers.size()) {
    base = buffer_name(program, segment - kFirstBufferSegment);
  }
  if (base.empty()) return std::to_string(static_cast<std::int64_t>(value));
  return offset == 0 ? base
                     : fmt::format("{} {} {}", base, offset < 0 ? '-' : '+', std::abs(offset));
}

std::string real_text(double value) {
  const std::string text = fmt::format("{}", value);
  return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
}

std::string address_text(const Program& program, const Operand& operand) {
  std::string text = operand.has_base ? operand.reg.name() : "";
  if (operand.has_base && operand.value != 0) text += " + ";
  if (!operand.has_base || operand.value != 0) text += integer_text(program, operand.value);
  if (!operand.increments()) return fmt::format("[{}]", text);
  return fmt::format("[{}]+={}", text,
                     operand.has_step_register
                         ? Register{File::scalar, operand.step_register}.name()
                         : std::to_string(operand.step));
}

std::string operand_text(const Program& program, const Instruction& instruction,
                         const OperandSyntax& syntax, const Operand& operand) {
  if (syntax.form == Form::label) return fmt::format("L{}", instruction.target);
  if (operand.kind == Operand::Kind::address) return address_text(program, operand);
  if (operand.kind == Operand::Kind::discard) return "_";
  if (operand.kind == Operand::Kind::reg) return operand.reg.name();
  const Type type = immediate_type(syntax, instruction);
  return is_float(type) ? real_text(decode(type, operand.value))
                        : integer_text(program, operand.value);
}

std::string origin_table(const Program& program) {
  std::string text;
  for (const Origin& origin : program.origins) {
    text += fmt::format(".origin {}, {}, {}{}\n", quoted_string(origin.file), origin.line,
                        quoted_string(origin.text),
                        origin.caller ? fmt::format(", {}", *origin.caller) : "");
  }
  return text;
}

std::string kernel_text(const Program& program, const Kernel& kernel, Listing listing) {
  std::set<std::uint64_t> targets;
  for (std::uint32_t i = kernel.first; i < kernel.end; ++i) {
    const Control control = program.code[i].control;
    if (control == Control::jump || control == Control::branch)
      targets.insert(program.code[i].target);
  }
  std::string text = fmt::format("\n.kernel {}\n", kernel.name);
  if (kernel.shared_bytes > 0) text += fmt::format(".shared shared.all, {}\n", kernel.shared_bytes);
  for (std::uint32_t i = kernel.first; i < kernel.end; ++i) {
    const Instruction& instruction = program.code[i];
    const Origin& origin = program.origins[instruction.origin];
    const std::string line = std::string(std::size_t{4} * (instruction.loop_depth + 1), ' ') +
                             disassemble(program, instruction);
    if (targets.contains(i)) text += fmt::format("L{}:\n", i);
    if (listing == Listing::flat) {
      text += fmt::format(".at {}\n{}\n", instruction.origin, line);
    } else {
      const std::string file = quoted_string(origin.file_name());
      text += fmt::format("{:<56}; {}:{}\n", line, file.substr(1, file.size() - 2), origin.line);
    }
  }
  return text + ".end\n";
}

}  // namespace

std::string disassemble(const Program& program, const Instruction& instruction) {
  const Operation& operation = *instruction.operation;
  std::string text(operation.mnemonic);
  if (instruction.type != operation.semantics.default_type)
    text += fmt::format(".{}", name_of(instruction.type));
  if (instruction.source_type != Type::none)
    text += fmt::format(".{}", name_of(instruction.source_type));
  const Signature signature = signature_of(operation);
  for (std::size_t n = 0; n < signature.operands.size(); ++n) {
    text += n == 0 ? " " : ", ";
    text += operand_text(program, instruction, signature.operands[n], instruction.operands[n]);
  }
  if (instruction.masked)
    text += fmt::format(" if {}f{}", instruction.mask_inverted ? "!" : "", instruction.mask);
  return text;
}

std::string disassemble(const Program& program, Listing listing) {
  std::string text = fmt::format(".format {}\n.const shared.base = {:#x}\n", kAssemblyFormat,
                                 segment_address(kSharedSegment));
  for (std::size_t i = 0; i < program.buffers.size(); ++i)
    text += fmt::format(".buffer {}\n", buffer_name(program, i));
  if (listing == Listing::flat) text += origin_table(program);
  for (const Kernel& kernel : program.kernels) text += kernel_text(program, kernel, listing);
  return text;
}

}  // namespace hdcsim
