#include "sim/tools/debug/register_names.hpp"

#include <algorithm>
#include <sstream>

#include "base/file.hpp"
#include "base/text.hpp"

namespace hdcsim::debug {
namespace {

struct Operands {
  std::vector<Statement> listed;
  Statement mask;
};

/// What follows the labels and the mnemonic, split at the commas. Of the tokens, only kind and text
/// are valid.
Operands operands_of(const std::string& text) {
  const SourceLine line{.text = text};
  Statement tokens;
  try {
    tokens = tokenize(line);
  } catch (const InputError&) {
    return {};  // `.origin` allows any text
  }
  Cursor cursor(tokens);
  while (cursor.peek(1).is(":")) {
    cursor.take();
    cursor.take();
  }
  cursor.take();
  while (cursor.peek().glued && cursor.accept("{")) {
    while (!cursor.done() && !cursor.accept("}")) cursor.take();
    if (cursor.peek().glued && cursor.peek().kind == Token::Kind::word) cursor.take();
  }
  Operands operands{{{}}};
  Statement* part = &operands.listed.back();
  for (int depth = 0; !cursor.done();) {
    const Token& token = cursor.take();
    if (token.is("(") || token.is("[")) ++depth;
    if (token.is(")") || token.is("]")) --depth;
    if (depth == 0 && token.is(",")) {
      part = &operands.listed.emplace_back();
    } else if (token.is("if")) {
      part = &operands.mask;
      cursor.accept("!");
    } else {
      part->push_back(token);
    }
  }
  return operands;
}

/// The parameters of each macro in a file, by the line of its header.
std::map<std::uint32_t, std::vector<std::string>> macros_in(const std::string& file) {
  std::map<std::uint32_t, std::vector<std::string>> macros;
  std::error_code ignored;
  std::istringstream lines(std::filesystem::is_regular_file(file, ignored) ? read_text(file) : "");
  std::uint32_t number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    constexpr std::string_view kDirective = ".macro";
    line.erase(0, line.find_first_not_of(" \t"));
    if (!line.starts_with(kDirective)) continue;
    for (const Statement& parameter : operands_of(line.substr(kDirective.size())).listed)
      macros[number].push_back(parameter.empty() ? "" : parameter[0].text);
  }
  return macros;
}

}  // namespace

RegisterNames::RegisterNames(const Program& program, const Kernel& kernel) : program_(program) {
  for (std::uint32_t index = kernel.first; index < kernel.end; ++index) {
    const Instruction& instruction = program.code[index];
    const auto note = [&](std::span<const Token> tokens, Register reg) {
      if (const auto spelling = spelling_of(tokens))
        add(instruction.origin, {index, reg, *spelling});
    };
    const Operands written = operands_of(program.origins[instruction.origin].text);
    for (std::size_t n = 0; n < std::min(written.listed.size(), Instruction::kMaxOperands); ++n) {
      const Operand& operand = instruction.operands[n];
      const std::span<const Token> tokens = written.listed[n];
      if (operand.kind == Operand::Kind::reg) note(tokens, operand.reg);
      if (operand.has_base && tokens.size() >= 3 && tokens[0].is("[") && tokens[2].is("]"))
        note(tokens.subspan(1, 1), operand.reg);
    }
    if (instruction.masked) note(written.mask, {File::flag, instruction.mask});
  }
}

std::optional<RegisterNames::Spelling> RegisterNames::spelling_of(std::span<const Token> tokens) {
  if (tokens.empty() || tokens[0].kind != Token::Kind::word) return std::nullopt;
  Spelling spelling{tokens[0].text, tokens.size() > 1};
  if (!spelling.element) return spelling;
  const auto close = std::ranges::find_if(tokens, [](const Token& token) { return token.is("]"); });
  if (!tokens[1].is("[") || close != tokens.end() - 1) return std::nullopt;
  if (std::uint32_t subscript = 0; tokens.size() == 4 && parse_all(tokens[2].text, subscript))
    spelling.subscript = subscript;
  return spelling;
}

const std::vector<std::string>& RegisterNames::parameters_around(const Origin& origin) {
  static const std::vector<std::string> none;
  if (!macros_.contains(origin.file)) macros_[origin.file] = macros_in(origin.file);
  const auto& macros = macros_[origin.file];
  const auto after = macros.upper_bound(origin.line);
  return after == macros.begin() ? none : std::prev(after)->second;
}

// A register that a macro's parameter stands for also has the name that the caller passed.
void RegisterNames::add(Line line, Use use) {
  const Origin& origin = program_.origins[line];
  uses_[origin.caller][use.spelling.name].push_back(use);
  if (!origin.caller) return;
  const std::vector<std::string>& parameters = parameters_around(origin);
  const std::size_t n = std::ranges::find(parameters, use.spelling.name) - parameters.begin();
  if (n == parameters.size()) return;
  const std::vector<Statement> arguments =
      operands_of(program_.origins[*origin.caller].text).listed;
  const auto passed = n < arguments.size() ? spelling_of(arguments[n]) : std::nullopt;
  if (!passed) return;
  if (passed->element) use.spelling = *passed;
  use.spelling.name = passed->name;
  add(*origin.caller, std::move(use));
}

Value RegisterNames::meaning(const std::vector<Use>& uses, const Instruction& at) {
  // Blocks may each declare the name, so the latest use counts.
  const auto after = std::ranges::upper_bound(uses, at.index, {}, &Use::instruction);
  const Use& latest = after == uses.begin() ? *after : *std::prev(after);
  if (!latest.spelling.element) return latest.reg;
  std::uint32_t first = latest.reg.index;
  std::uint32_t last = first;
  for (const Use& use : uses) {
    if (!use.spelling.element || use.reg.file != latest.reg.file) continue;
    first = std::min(first, use.reg.index - use.spelling.subscript.value_or(0));
    last = std::max<std::uint32_t>(last, use.reg.index);
  }
  return RegisterArray{{latest.reg.file, static_cast<std::uint8_t>(first)}, last - first + 1};
}

std::map<std::string, Value> RegisterNames::visible(const Instruction& at, Line line) const {
  std::map<std::string, Value> names;
  for (std::optional<Line> inner = line; inner; inner = program_.origins[*inner].caller) {
    const auto found = uses_.find(program_.origins[*inner].caller);
    if (found == uses_.end()) continue;
    for (const auto& [name, uses] : found->second) names.try_emplace(name, meaning(uses, at));
  }
  return names;
}

}  // namespace hdcsim::debug
