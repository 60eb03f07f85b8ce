// The operand column of the instruction table, which drives the assembler, the disassembler, the
// hazards and the flow of values.
//
//   rd vd fd hd cd zd   a register of that file, written
//   vm cm zm            a register that is read and modified
//   td tm               the same, in the X or the Y file
//   ra rb rc            a scalar register or a constant of the instruction's type
//   va vb vc            a vector register, or a scalar or constant for every lane
//   vs vi               a vector register only; vi holds indices
//   fa ha ca xa ya za   (or b, c) a register of that file, read
//   [name]              an address
//   label               a branch target
//   any other word      a scalar register or an integer; `weight=1` gives a default
//
// A final " if fa" says that the instruction may be masked.
//
// Addresses, `vi`, the other words and all that a branch reads steer: the record depends on them.
// The rest is data. A mark in front, which users never see, says otherwise:
//
//   ~seed               data
//   #first              it picks an element within a register, which no record shows
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "isa/instruction.hpp"

namespace hdcsim {

struct OperandSyntax {
  // clang-format off
  enum class Form : std::uint8_t { reg, tile_operand, typed_scalar, lanes, integer, address, label };
  // clang-format on
  enum class Role : std::uint8_t { data, steers, picks };

  std::string_view name;
  Form form = Form::integer;
  Role role = Role::steers;
  File file = File::scalar;
  bool read = true;
  bool written = false;
  std::optional<std::int64_t> fallback;
};

struct Signature {
  std::vector<OperandSyntax> operands;
  bool maskable = false;
};

Signature signature_of(const Operation& operation);

/// The column as users see it.
std::string operands_text(const Operation& operation);

/// The type of a constant in that operand.
inline Type immediate_type(const OperandSyntax& syntax, const Instruction& instruction) {
  if (syntax.form == OperandSyntax::Form::integer) return Type::i64;
  return instruction.source_type != Type::none ? instruction.source_type : instruction.type;
}

/// Fills in what follows from the row, types and operands: semantics, traits and hazards.
void decode(Instruction& instruction);

}  // namespace hdcsim
