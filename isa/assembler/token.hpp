// Source text as lines of tokens, and a cursor whose errors point at the token.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace hdcsim {

class Scope;

struct SourceLine {
  std::string file;
  std::uint32_t number = 0;
  std::string text;
};

struct Token {
  enum class Kind : std::uint8_t { word, number, string, symbol, end };

  Kind kind = Kind::end;
  std::string text;  ///< of a string, without its quotes and escapes
  const SourceLine* line = nullptr;
  std::uint32_t column = 0;
  bool glued = false;      ///< no space comes before it
  Scope* scope = nullptr;  ///< in a macro's argument: the caller's, where its names belong

  [[nodiscard]] bool is(std::string_view spelling) const {
    return kind != Kind::string && text == spelling;
  }
};

/// A line's tokens. The last is always of kind `end`.
using Statement = std::vector<Token>;

Statement tokenize(const SourceLine& line);

/// Throws an InputError with the file, line and column, and the line with a mark under the token.
[[noreturn]] void reject(const Token& token, std::string_view cause);

/// `text` as a string token.
std::string quoted_string(std::string_view text);

class Cursor {
 public:
  explicit Cursor(const Statement& statement) : tokens_(statement) {}

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
  }
  [[nodiscard]] bool done() const { return peek().kind == Token::Kind::end; }
  const Token& take() { return done() ? peek() : tokens_[at_++]; }

  /// Takes the next token if it is spelt so.
  bool accept(std::string_view spelling);
  void expect(std::string_view spelling);
  const Token& expect(Token::Kind kind, std::string_view what);
  void expect_end() const;
  [[noreturn]] void expected(std::string_view what) const;

 private:
  std::span<const Token> tokens_;
  std::size_t at_ = 0;
};

}  // namespace hdcsim
