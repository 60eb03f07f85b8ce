// The names that the assembly gave to registers. A program keeps none, so they are recovered by
// laying each instruction's source text beside its operands.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "isa/assembler/scope.hpp"
#include "sim/tools/debug/source_map.hpp"

namespace hdcsim::debug {

class RegisterNames {
 public:
  RegisterNames(const Program& program, const Kernel& kernel);

  /// The Register or RegisterArray of each name, for a thread at that instruction and looking from
  /// one of its lines. The names in a macro hide those of its callers.
  [[nodiscard]] std::map<std::string, Value> visible(const Instruction& at, Line line) const;

 private:
  /// An operand or an argument that is `name` or `name[...]`.
  struct Spelling {
    std::string name;
    bool element = false;
    std::optional<std::uint32_t> subscript;  ///< if that is a plain number
  };
  struct Use {
    std::uint32_t instruction;
    Register reg;
    Spelling spelling;
  };

  static std::optional<Spelling> spelling_of(std::span<const Token> tokens);
  static Value meaning(const std::vector<Use>& uses, const Instruction& at);
  void add(Line line, Use use);
  const std::vector<std::string>& parameters_around(const Origin& origin);

  const Program& program_;
  /// By the line that used the macro, or none for the kernel's own; then by name.
  std::map<std::optional<Line>, std::map<std::string, std::vector<Use>>> uses_;
  std::map<std::string, std::map<std::uint32_t, std::vector<std::string>>>
      macros_;  ///< by file and line
};

}  // namespace hdcsim::debug
