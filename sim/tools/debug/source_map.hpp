// Between a program's instructions and the lines that a user sees. A line is an index into
// Program::origins, so a line of a macro is another one at each use.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "isa/program.hpp"

namespace hdcsim::debug {

using Line = std::uint32_t;

/// The instruction's own line, then the uses of macros that led there.
std::vector<Line> lines_of(const Program& program, const Instruction& instruction);

/// "kernel.s:12: add a, a, 1", and an indented line for each use of a macro that led there.
std::string line_text(const Program& program, Line line);

/// A thread's way from one instruction to the next.
struct Move {
  const Program& program;
  const Instruction* from;  ///< null at the thread's start
  const Instruction& to;

  /// Whether it starts on the line, rather than going on inside a macro used there.
  [[nodiscard]] bool enters(Line line) const;
  [[nodiscard]] bool stays_in(Line line) const;
  [[nodiscard]] Line outermost_entered() const;
};

/// Where a breakpoint is.
struct Place {
  std::string text;
  std::set<Line> lines;
  std::set<std::uint32_t> instructions;
};

/// Reads LINE, FILE:LINE, a label or a kernel's name. Throws InputError.
Place find_place(const Program& program, const std::string& text);

}  // namespace hdcsim::debug
