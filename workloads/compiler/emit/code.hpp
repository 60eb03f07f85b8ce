// The assembly of one kernel while it is written. An instruction with no effect goes to the
// outermost loop where its operands are known, and only once; loads go to the top of theirs, or
// ahead of their terms of a reduction, so that their latencies overlap. Registers are numbered at
// the end.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace hdcsim::tensor {

/// A constant, or a register that has no number yet, such as "%v12".
using Operand = std::string;

class Code {
 public:
  enum class Place : std::uint8_t {
    anywhere,
    this_loop,  ///< it can fault, so it must not run more often than it would have, nor less
    in_order,   ///< it reads something that changes
  };

  struct Finished {
    std::string text;
    std::int64_t state_bytes = 0;  ///< of a thread's vectors, hypervectors and counters
  };

  /// With `tight`, nothing moves, which takes the fewest registers.
  explicit Code(bool tight) : tight_(tight) {}

  /// The result of an instruction, in the register file with that letter.
  Operand value(char file, const std::string& mnemonic, const std::string& operands,
                Place place = Place::anywhere);
  /// A register for `effect` to change. Nothing may read it until the last change.
  Operand variable(char file, std::int64_t bytes = 0);
  void effect(const std::string& text);
  /// Nothing after this moves ahead of it within its loop.
  void fence();

  /// What follows in this loop is for the next term of a reduction, and loads so many terms ahead.
  void next_term(int ahead);

  /// Opens a hardware loop, and returns its counter. A count of "1" only limits what is shared.
  /// No load leaves a loop that may not run, as its address may then be outside the buffer.
  Operand open(const Operand& count, bool may_not_run);
  void close();
  /// These set `vlen` and `hdim` until the open loop closes.
  void set_lanes(const Operand& count, std::int64_t most);
  void set_dimension(const Operand& dimension, std::int64_t most);
  /// Sets `hdim` for all that follows. If that then needs another, there is no result.
  void fix_dimension(std::int64_t dimension);

  /// The loops around the place where it is made.
  [[nodiscard]] std::size_t depth_of(const Operand& operand) const;
  /// Nothing, if there are too few registers.
  [[nodiscard]] std::optional<Finished> finish();

  std::uint32_t line = 0;  ///< of the source, for the instructions from now on

 private:
  struct Instruction {
    std::string text;
    std::uint32_t line = 0;
    int result = -1;  ///< the register, if making it is all that the instruction does
    std::pair<int, int>
        order;        ///< up to the next fence: the term beside which it goes, and its level
    int nesting = 0;  ///< 1 for `loop`, and -1 for `endloop`
  };
  struct Register {
    char file = 'r';
    std::size_t depth = 0;
    int level = -1;  ///< how many of its loop's early instructions lead to it; -1 if it is not one
    std::int64_t bytes = 0;
  };
  struct Loop {
    Operand count;
    Operand counter;
    std::vector<Instruction> done, waiting;
    int term = 0;
    int ahead = 0;
    std::map<std::string, Operand> known;
    std::size_t loads_depth = 0;
    std::size_t lanes_depth = 0;
    std::size_t dimension_depth = 0;
  };

  static void append(Loop& loop, Instruction instruction, int level = -1);
  Operand add_register(const Register& made);
  static std::vector<Instruction> without_dead(const std::vector<Instruction>& all,
                                               std::size_t registers);

  bool tight_;
  std::vector<Loop> loops_{1};
  std::vector<Register> registers_;
  std::int64_t lanes_ = 0;
  std::int64_t dimension_ = 0;
  bool dimension_fixed_ = false;
  bool spoiled_ = false;
};

}  // namespace hdcsim::tensor
