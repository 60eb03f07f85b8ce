#include "isa/assembler/scope.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>

namespace hdcsim {
namespace {

/// The file and number of a word that is a register's letter and then digits.
std::optional<std::pair<File, std::uint32_t>> split_register(const Token& token) {
  const std::string& text = token.text;
  if (token.kind != Token::Kind::word || text.size() < 2) return std::nullopt;
  const std::uint8_t row = file_row(text[0]);
  std::uint32_t number = ~0U;
  const char* end = text.data() + text.size();
  if (row == kRegisterFiles.size() || std::from_chars(text.data() + 1, end, number).ptr != end) {
    return std::nullopt;
  }
  return std::pair{File{row}, number};
}

}  // namespace

std::optional<Register> numbered_register(const Token& token) {
  const auto parts = split_register(token);
  if (!parts) return std::nullopt;
  const RegisterFile& file = describe(parts->first);
  if (parts->second >= file.count) {
    reject(token, fmt::format("register {0} is out of range: the {1} registers are {2}0 to {2}{3}",
                              token.text, file.name, file.letter, file.count - 1));
  }
  return Register{parts->first, static_cast<std::uint8_t>(parts->second)};
}

bool is_reserved(const Token& word) {
  return split_register(word) || word.is("_") || word.is("if");
}

void RegisterPool::reserve_numbered(const Statement& statement) {
  for (const Token& token : statement) {
    const auto parts = split_register(token);
    if (parts && parts->second < describe(parts->first).count) {
      numbered_.set(describe(parts->first).first + parts->second);
    }
  }
}

Register RegisterPool::take(File file, std::uint32_t count, const Token& name) {
  const RegisterFile& registers = describe(file);
  std::uint32_t run = 0;
  for (std::uint32_t index = 0; index < registers.count; ++index) {
    const std::size_t id = registers.first + index;
    run = taken_[id] || numbered_[id] ? 0 : run + 1;
    if (run == count) {
      for (std::uint32_t i = 0; i < count; ++i) taken_.set(id - i);
      return {file, static_cast<std::uint8_t>(index + 1 - count)};
    }
  }
  reject(name, fmt::format("too few of the {} {} registers are free for '{}'", registers.count,
                           registers.name, name.text));
}

void RegisterPool::give_back(const RegisterArray& registers) {
  for (std::uint32_t i = 0; i < registers.count; ++i) taken_.reset(registers.first.id() + i);
}

void Scope::define(const Token& name, Value value) {
  if (is_reserved(name)) {
    reject(name, fmt::format("'{}' is reserved and cannot be a name", name.text));
  }
  if (!values_.emplace(name.text, std::move(value)).second) {
    reject(name, fmt::format("'{}' is already defined", name.text));
  }
}

const Value* Scope::find(std::string_view name) const {
  for (const Scope* scope = this; scope != nullptr; scope = scope->parent_) {
    const auto found = scope->values_.find(name);
    if (found != scope->values_.end()) return &found->second;
  }
  return nullptr;
}

std::vector<std::string> Scope::names() const {
  std::vector<std::string> all;
  for (const Scope* scope = this; scope != nullptr; scope = scope->parent_) {
    for (const auto& [name, value] : scope->values_) all.push_back(name);
  }
  return all;
}

void Scope::define_label(const Token& name, std::uint32_t index) {
  if (!labels_.emplace(name.text, index).second) {
    reject(name, fmt::format("label '{}' is already defined", name.text));
  }
}

std::uint32_t Scope::label(const Token& name) const {
  std::vector<std::string> known;
  for (const Scope* scope = this; scope != nullptr; scope = scope->parent_) {
    const auto found = scope->labels_.find(name.text);
    if (found != scope->labels_.end()) return found->second;
  }
  for (const Scope* scope = this; scope != nullptr; scope = scope->parent_) {
    for (const auto& [label, index] : scope->labels_) known.push_back(label);
  }
  reject(name, fmt::format("unknown label '{}'{}", name.text, suggestion(name.text, known)));
}

}  // namespace hdcsim
