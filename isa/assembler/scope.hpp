// What names mean. The file, each kernel, each macro use and each repetition has a scope.
#pragma once

#include <bitset>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "isa/assembler/token.hpp"
#include "isa/limits.hpp"
#include "isa/registers.hpp"

namespace hdcsim {

/// Consecutive registers, declared as `name[count]`.
struct RegisterArray {
  Register first;
  std::uint32_t count = 0;
};

/// A scalar register plus a constant, which only an address can be.
struct RegisterOffset {
  Register base;
  std::int64_t offset = 0;
};

using Value =
    std::variant<std::int64_t, double, std::string, Register, RegisterArray, RegisterOffset>;

/// The register that a word such as `v12` names outright. Rejects a number that is too high.
std::optional<Register> numbered_register(const Token& token);

/// Whether the word is a register or a keyword, and so cannot be defined.
bool is_reserved(const Token& word);

/// Hands out the registers that a program names but does not number.
class RegisterPool {
 public:
  /// Keeps the registers that a statement numbers from being handed out.
  void reserve_numbered(const Statement& statement);
  Register take(File file, std::uint32_t count, const Token& name);
  void give_back(const RegisterArray& registers);

 private:
  std::bitset<kRegisterCount> taken_;
  std::bitset<kRegisterCount> numbered_;
};

class Scope {
 public:
  explicit Scope(const Scope* parent = nullptr) : parent_(parent) {}

  /// Defines a name, which may hide one in an outer scope.
  void define(const Token& name, Value value);
  void define(const std::string& name, Value value) { values_[name] = std::move(value); }
  [[nodiscard]] const Value* find(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> names() const;

  void define_label(const Token& name, std::uint32_t index);
  [[nodiscard]] std::uint32_t label(const Token& name) const;
  void forget_labels() { labels_.clear(); }

  std::vector<RegisterArray> registers;  ///< taken from the pool until the scope ends

 private:
  const Scope* parent_;
  std::map<std::string, Value, std::less<>> values_;
  std::map<std::string, std::uint32_t, std::less<>> labels_;
};

/// The scope in which a token's name is looked up or defined.
inline Scope& scope_of(const Token& token, Scope& current) {
  return token.scope != nullptr ? *token.scope : current;
}

}  // namespace hdcsim
