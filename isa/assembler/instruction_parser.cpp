#include "isa/assembler/instruction_parser.hpp"

#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "isa/assembler/expression.hpp"
#include "isa/instructions/table.hpp"
#include "isa/numbers/formats.hpp"
#include "isa/operand_syntax.hpp"

namespace hdcsim {
namespace {

using Form = OperandSyntax::Form;

[[noreturn]] void reject_mnemonic(const Token& mnemonic, std::string_view stem,
                                  std::vector<std::string> known) {
  const std::size_t dot = stem.rfind('.');
  if (dot != std::string_view::npos && find_operation(stem.substr(0, dot)) != nullptr) {
    reject(mnemonic, fmt::format("'{}' is not a type or a form of '{}'", stem.substr(dot + 1),
                                 stem.substr(0, dot)));
  }
  for (const Family& family : instruction_table()) {
    for (const Operation& row : family.operations) known.emplace_back(row.mnemonic);
  }
  reject(mnemonic, fmt::format("unknown instruction '{}'{}", stem, suggestion(stem, known)));
}

void check_type(const Token& mnemonic, std::string_view name, Type type, TypeSet allowed) {
  if (allowed.contains(type) || (allowed.empty() && type == Type::none)) return;
  if (allowed.empty()) reject(mnemonic, fmt::format("'{}' has a type suffix too many", name));
  std::string names;
  for (std::size_t i = 0; i < kTypeCount; ++i) {
    if (allowed.contains(static_cast<Type>(i))) names += fmt::format(" .{}", kTypeNames[i]);
  }
  reject(mnemonic, fmt::format("'{}' needs one of the type suffixes{}", name, names));
}

/// Finds the row and the types that a mnemonic such as `vcvt.f32.i8` names.
Instruction look_up(const Token& mnemonic, const std::vector<std::string>& macros) {
  Instruction instruction;
  std::string_view stem = mnemonic.text;
  while (instruction.source_type == Type::none) {
    const std::size_t dot = stem.rfind('.');
    const auto type =
        dot == std::string_view::npos ? std::nullopt : parse_type(stem.substr(dot + 1));
    if (!type) break;
    instruction.source_type = std::exchange(instruction.type, *type);
    stem = stem.substr(0, dot);
  }
  instruction.operation = find_operation(stem);
  if (instruction.operation == nullptr) reject_mnemonic(mnemonic, stem, macros);
  const Semantics& semantics = instruction.operation->semantics;
  if (instruction.type == Type::none) instruction.type = semantics.default_type;
  check_type(mnemonic, stem, instruction.type, semantics.types);
  check_type(mnemonic, stem, instruction.source_type, semantics.source_types);
  return instruction;
}

/// An integer may be written signed or unsigned, as long as it fits the width.
std::uint64_t immediate(const Value& value, Type type, const Token& at) {
  if (is_float(type)) {
    const double real = as_real(value, at);
    const std::uint64_t bits = encode(type, real);
    if (std::isfinite(real) && !std::isfinite(decode(type, bits))) {
      reject(at, fmt::format("{} does not fit in {}", real, name_of(type)));
    }
    return bits;
  }
  const std::int64_t integer = as_integer(value, at);
  const std::uint32_t width = bits_of(type);
  if (width < 64 &&
      (integer < -(std::int64_t{1} << (width - 1)) || integer >= std::int64_t{1} << width)) {
    reject(at, fmt::format("{} does not fit in {}", integer, name_of(type)));
  }
  return extend(type, integer);
}

Operand parse_address(Cursor& cursor, Scope& scope) {
  Operand operand{.kind = Operand::Kind::address};
  if (!cursor.accept("[")) cursor.expected("an address in [ ]");
  const Token& start = cursor.peek();
  Value value = parse_expression(cursor, scope);
  if (const auto* reg = std::get_if<Register>(&value)) value = RegisterOffset{*reg, 0};
  if (const auto* sum = std::get_if<RegisterOffset>(&value)) {
    if (sum->base.file != File::scalar) reject(start, "an address needs a scalar register");
    operand.has_base = true;
    operand.reg = sum->base;
    operand.value = sum->offset;
  } else {
    operand.value = as_integer(value, start);
  }
  cursor.expect("]");
  if (!cursor.accept("+=")) return operand;

  const Token& at = cursor.peek();
  if (!operand.has_base) reject(at, "only an address with a register can be incremented");
  const Value step = parse_expression(cursor, scope);
  const auto* reg = std::get_if<Register>(&step);
  operand.has_step_register = reg != nullptr && reg->file == File::scalar;
  if (operand.has_step_register) {
    operand.step_register = reg->index;
  } else {
    operand.step = as_integer(step, at);
  }
  return operand;
}

bool accepts(const OperandSyntax& syntax, File file) {
  if (syntax.form == Form::tile_operand) return file == File::x || file == File::y;
  return file == syntax.file || (syntax.form == Form::lanes && file == File::scalar);
}

std::string wanted(const OperandSyntax& syntax) {
  if (syntax.form == Form::tile_operand) return "a tile X or Y register";
  std::string file = fmt::format("a {} register", describe(syntax.file).name);
  if (syntax.form == Form::reg) return file;
  return file +
         (syntax.form == Form::lanes ? ", a scalar register or a constant" : " or a constant");
}

Operand parse_value(const OperandSyntax& syntax, const Instruction& instruction, Cursor& cursor,
                    Scope& scope) {
  const Token& start = cursor.peek();
  if (!syntax.read && describe(syntax.file).is(RegisterFile::discardable) && cursor.accept("_")) {
    return {.kind = Operand::Kind::discard, .reg = {syntax.file, Operand::kSpare}};
  }
  const Value value = parse_expression(cursor, scope);
  const auto* reg = std::get_if<Register>(&value);
  if (reg != nullptr && accepts(syntax, reg->file))
    return {.kind = Operand::Kind::reg, .reg = *reg};
  const bool number =
      std::holds_alternative<std::int64_t>(value) || std::holds_alternative<double>(value);
  if (!number || syntax.form == Form::reg || syntax.form == Form::tile_operand) {
    reject(start, fmt::format("operand '{}' of '{} {}' must be {}", syntax.name,
                              instruction.operation->mnemonic,
                              operands_text(*instruction.operation), wanted(syntax)));
  }
  return {.value = immediate(value, immediate_type(syntax, instruction), start)};
}

void parse_mask(Instruction& instruction, Cursor& cursor, Scope& scope) {
  instruction.masked = true;
  instruction.mask_inverted = cursor.accept("!");
  const OperandSyntax flag{.name = "fa", .form = Form::reg, .file = File::flag};
  instruction.mask = parse_value(flag, instruction, cursor, scope).reg.index;
}

}  // namespace

Token parse_mnemonic(Cursor& cursor, Scope& scope) {
  Token mnemonic = cursor.expect(Token::Kind::word, "an instruction, a label or a directive");
  while (cursor.peek().glued && cursor.accept("{")) {
    const Token& word = cursor.peek();
    const bool bare = word.kind == Token::Kind::word && cursor.peek(1).is("}") &&
                      scope_of(word, scope).find(word.text) == nullptr;
    mnemonic.text += bare ? cursor.take().text : parse_string(cursor, scope);
    cursor.expect("}");
    if (cursor.peek().glued && cursor.peek().kind == Token::Kind::word)
      mnemonic.text += cursor.take().text;
  }
  return mnemonic;
}

ParsedInstruction parse_instruction(const Token& mnemonic, Cursor& cursor, Scope& scope,
                                    const std::vector<std::string>& macros) {
  ParsedInstruction parsed{look_up(mnemonic, macros), mnemonic, std::nullopt};
  Instruction& instruction = parsed.instruction;
  const Signature signature = signature_of(*instruction.operation);
  const auto misused = [&](std::string_view how) {
    reject(cursor.peek(),
           fmt::format("{}: the form is '{} {}'", how, instruction.operation->mnemonic,
                       operands_text(*instruction.operation)));
  };
  for (std::size_t n = 0; n < signature.operands.size(); ++n) {
    const OperandSyntax& syntax = signature.operands[n];
    if (cursor.done() || cursor.peek().is("if")) {
      if (!syntax.fallback) misused("too few operands");
      instruction.operands[n].value = syntax.fallback.value_or(0);
      continue;
    }
    if (n > 0) cursor.expect(",");
    if (syntax.form == Form::label) {
      parsed.label = cursor.expect(Token::Kind::word, "a label");
      parsed.label->scope = &scope_of(*parsed.label, scope);
    } else {
      instruction.operands[n] = syntax.form == Form::address
                                    ? parse_address(cursor, scope)
                                    : parse_value(syntax, instruction, cursor, scope);
    }
  }
  if (cursor.peek().is("if") && !signature.maskable) misused("it cannot be masked");
  if (cursor.accept("if")) parse_mask(instruction, cursor, scope);
  if (cursor.peek().is(",")) misused("too many operands");
  cursor.expect_end();
  decode(instruction);
  return parsed;
}

}  // namespace hdcsim
