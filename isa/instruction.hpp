// A row of the instruction table, and an instruction decoded against it.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "isa/limits.hpp"
#include "isa/numbers/type.hpp"
#include "isa/registers.hpp"
#include "isa/traits.hpp"

namespace hdcsim {

struct Thread;
struct Instruction;

using Execute = void (*)(Thread&, const Instruction&);

/// The type suffixes that an operation takes, and the function that carries it out for each.
struct Semantics {
  TypeSet types;  ///< empty if it takes no suffix
  Execute (*select)(Type) = nullptr;
  Type default_type = Type::none;  ///< the type without a suffix; none if one is needed
  TypeSet source_types;            ///< conversions take a second suffix
};

/// One row of the instruction table. isa/operand_syntax.hpp explains `operands`.
struct Operation {
  std::string_view mnemonic;
  std::string_view operands;
  Traits traits;
  Semantics semantics;
  std::string_view summary;
};

struct Operand {
  enum class Kind : std::uint8_t {
    reg,
    immediate,
    discard,  ///< `_`: a result that nobody wants, or waits for
    address,  ///< `value` plus `reg`, if `has_base`
  };
  /// A discarded result goes to a spare register past the end of the scalar or vector file.
  static constexpr std::uint8_t kSpare = describe(File::scalar).count;

  Kind kind = Kind::immediate;
  Register reg;
  bool has_base = false;
  bool has_step_register = false;  ///< an address then adds `step_register` or `step` to its base
  std::uint8_t step_register = 0;
  std::uint64_t value = 0;
  std::int64_t step = 0;

  [[nodiscard]] bool is(File file) const { return kind == Kind::reg && reg.file == file; }
  [[nodiscard]] bool increments() const { return has_step_register || step != 0; }
};

/// A few register ids.
class RegisterList {
 public:
  static constexpr RegisterId kNone = kRegisterCount;

  RegisterList() { ids_.fill(kNone); }

  void add(Register reg) { ids_.at(size_++) = reg.id(); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const RegisterId* begin() const { return ids_.data(); }
  [[nodiscard]] const RegisterId* end() const { return ids_.data() + size_; }

  /// Visits each id, and then kNone up to `Usual` visits, so that most lists need no loop.
  template <std::size_t Usual, class Visit>
  void for_each(Visit visit) const {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < Usual; ++i) visit(ids_[i]);
#pragma GCC unroll 1
    for (std::size_t i = Usual; i < size_; ++i) [[unlikely]]
      visit(ids_[i]);
  }

 private:
  std::array<RegisterId, 9> ids_{};  ///< six operands, two steps and a mask
  std::uint8_t size_ = 0;
};

struct Instruction {
  static constexpr std::size_t kMaxOperands = 6;

  Execute execute = nullptr;
  // What its row's traits come to, close at hand.
  Timing timing{};
  Control control = Control::none;
  MemoryUse memory = MemoryUse::none;
  std::uint8_t fills = 0;

  Type type = Type::none;
  Type source_type = Type::none;
  bool masked = false;  ///< `if f3`, or `if !f3` with `mask_inverted`
  bool mask_inverted = false;
  std::uint8_t mask = 0;
  std::uint8_t loop_depth = 0;  ///< hardware loops around it
  bool only_vectors = false;    ///< every operand is a vector register, and there is no mask
  /// In timing mode: it works out its record, and need not compute or move values.
  bool skipped = false;
  bool endless = false;  ///< a backward jump from which no path leads to a halt
  /// Where it may go other than to the next: to a label, past a loop, or back to the loop's body.
  std::uint32_t target = 0;

  RegisterList reads;
  RegisterList writes;  ///< results; a post-incremented base is only among the reads
  std::array<Operand, kMaxOperands> operands{};

  const Operation* operation = nullptr;
  std::uint32_t index = 0;   ///< its place in the program
  std::uint32_t origin = 0;  ///< its entry in Program::origins

  [[nodiscard]] bool has(std::uint8_t fields) const { return (fills & fields) != 0; }
  [[nodiscard]] bool has_target() const {
    return has(field::kTaken) || control == Control::loop_end;
  }
  [[nodiscard]] bool falls_through() const {
    return control != Control::jump && control != Control::halt;
  }
};

}  // namespace hdcsim
