// Macros: lines of tokens with named holes.
#pragma once

#include <fmt/core.h>

#include "isa/assembler/scope.hpp"

namespace hdcsim {

class Macro {
 public:
  /// Reads `parameter, parameter = default, ...` from the cursor.
  Macro(Cursor& header, std::span<const Statement> body, Scope& defined_in)
      : body_(body.begin(), body.end()), home_(defined_in) {
    while (!header.done()) {
      if (!parameters_.empty()) header.expect(",");
      const Token& name = header.expect(Token::Kind::word, "a parameter's name");
      if (std::ranges::find(parameters_, name.text, &Parameter::name) != parameters_.end()) {
        reject(name, fmt::format("'{}' is already a parameter", name.text));
      }
      parameters_.push_back({name.text, std::nullopt});
      if (header.accept("=")) parameters_.back().fallback = take_argument(header, home_);
    }
  }

  /// Reads the arguments of a use, and returns the body with them in place.
  [[nodiscard]] std::vector<Statement> expand(const Token& name, Cursor& use, Scope& caller) const {
    std::map<std::string_view, Statement> arguments;
    for (const Parameter& parameter : parameters_) {
      if (!use.done()) {
        if (!arguments.empty()) use.expect(",");
        arguments[parameter.name] = take_argument(use, caller);
      } else if (parameter.fallback) {
        arguments[parameter.name] = *parameter.fallback;
      } else {
        reject(use.peek(),
               fmt::format("macro '{}' needs its argument '{}'", name.text, parameter.name));
      }
    }
    if (!use.done()) {
      reject(use.peek(),
             fmt::format("macro '{}' takes {} argument(s)", name.text, parameters_.size()));
    }

    std::vector<Statement> expansion;
    for (const Statement& statement : body_) {
      Statement& filled = expansion.emplace_back();
      for (const Token& token : statement) {
        // A parameter called `loop` or `add` does not replace that mnemonic at the start of a line.
        const bool hole = token.kind == Token::Kind::word && token.scope == nullptr &&
                          (!filled.empty() || statement[1].is(":"));
        const auto argument = hole ? arguments.find(token.text) : arguments.end();
        if (argument == arguments.end()) {
          filled.push_back(token);
        } else {
          filled.insert(filled.end(), argument->second.begin(), argument->second.end());
        }
        if (filled.size() > kMaxLineTokens) {
          reject(name,
                 fmt::format("a line of this macro grows to more than {} tokens", kMaxLineTokens));
        }
      }
    }
    return expansion;
  }

  /// The body sees its own names, then those around the definition, and never the caller's.
  [[nodiscard]] const Scope& home() const { return home_; }

 private:
  static constexpr std::size_t kMaxLineTokens = 10'000;

  struct Parameter {
    std::string name;
    std::optional<Statement> fallback;
  };

  /// The tokens up to the next comma outside brackets, tied to `scope`.
  static Statement take_argument(Cursor& cursor, Scope& scope) {
    Statement tokens;
    for (int depth = 0; !cursor.done() && (depth > 0 || !cursor.peek().is(","));) {
      Token& token = tokens.emplace_back(cursor.take());
      token.scope = &scope_of(token, scope);
      if (token.is("(") || token.is("[")) ++depth;
      if (token.is(")") || token.is("]")) --depth;
    }
    if (tokens.empty()) cursor.expected("an argument");
    if (tokens.size() > 1 && !tokens.front().is("[")) {  // so that `a + b` stays whole in `x * 2`
      Token bracket = tokens.front();
      bracket.kind = Token::Kind::symbol;
      bracket.text = "(";
      tokens.insert(tokens.begin(), bracket);
      bracket.text = ")";
      tokens.push_back(bracket);
    }
    return tokens;
  }

  std::vector<Parameter> parameters_;
  std::vector<Statement> body_;
  Scope& home_;
};

}  // namespace hdcsim
