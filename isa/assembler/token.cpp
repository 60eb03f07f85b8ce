#include "isa/assembler/token.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/core.h>

namespace hdcsim {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool in_word(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.';
}

std::size_t word_length(std::string_view rest, bool number) {
  const bool decimal = number && !rest.starts_with("0x") && !rest.starts_with("0X");
  std::size_t length = 1;
  for (; length < rest.size(); ++length) {
    const bool after_e = rest[length - 1] == 'e' || rest[length - 1] == 'E';
    const bool exponent_sign = decimal && after_e && (rest[length] == '-' || rest[length] == '+');
    if (!in_word(rest[length]) && !exponent_sign) break;
  }
  return length;
}

/// Reads the string at the start of `rest` into the token, and returns its length in the source.
std::size_t read_string(std::string_view rest, Token& token) {
  for (std::size_t i = 1; i < rest.size(); ++i) {
    if (rest[i] == rest[0]) return i + 1;
    const bool escaped = rest[i] == '\\' && i + 1 < rest.size();
    if (escaped) ++i;
    token.text += escaped && rest[i] == 'n' ? '\n' : rest[i];
  }
  reject(token, "this string has no closing quote");
}

std::size_t symbol_length(std::string_view rest, const Token& token) {
  constexpr std::array<std::string_view, 9> kPairs{
      "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+="};
  if (std::ranges::find(kPairs, rest.substr(0, 2)) != kPairs.end()) return 2;
  if (std::string_view("+-*/%&|^~!<>=?:,()[]{}@").find(rest[0]) == std::string_view::npos) {
    reject(token, "unexpected character");
  }
  return 1;
}

}  // namespace

Statement tokenize(const SourceLine& line) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  Statement tokens;
  std::string_view rest = line.text;
  for (;;) {
    const std::size_t before = rest.size();
    while (rest.starts_with(' ') || rest.starts_with('\t') || rest.starts_with(kNoBreakSpace)) {
      rest.remove_prefix(rest.starts_with(kNoBreakSpace) ? kNoBreakSpace.size() : 1);
    }
    Token& token = tokens.emplace_back();
    token.line = &line;
    token.column = static_cast<std::uint32_t>(line.text.size() - rest.size() + 1);
    token.glued = rest.size() == before;
    if (rest.empty() || rest[0] == ';' || rest[0] == '#') return tokens;

    if (rest[0] == '"' || rest[0] == '\'') {
      token.kind = Token::Kind::string;
      rest.remove_prefix(read_string(rest, token));
      continue;
    }
    const bool number =
        is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1]));
    token.kind = number ? Token::Kind::number : Token::Kind::word;
    if (!in_word(rest[0])) token.kind = Token::Kind::symbol;
    token.text =
        rest.substr(0, in_word(rest[0]) ? word_length(rest, number) : symbol_length(rest, token));
    rest.remove_prefix(token.text.size());
  }
}

void reject(const Token& token, std::string_view cause) {
  constexpr std::size_t kContext = 100;
  const std::size_t from = token.column > kContext ? token.column - kContext : 0;
  const std::string shown = token.line->text.substr(from, 2 * kContext);
  std::string mark = shown.substr(0, token.column - 1 - from);
  std::ranges::replace_if(mark, [](char c) { return c != '\t'; }, ' ');
  throw InputError({token.line->file, token.line->number, token.column},
                   fmt::format("{}\n  {}\n  {}^", cause, shown, mark));
}

std::string quoted_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\' || c == '\n') quoted += '\\';
    quoted += c == '\n' ? 'n' : c;
  }
  return quoted + '"';
}

bool Cursor::accept(std::string_view spelling) {
  if (!peek().is(spelling)) return false;
  take();
  return true;
}

void Cursor::expect(std::string_view spelling) {
  if (!accept(spelling)) expected(fmt::format("'{}'", spelling));
}

const Token& Cursor::expect(Token::Kind kind, std::string_view what) {
  if (peek().kind != kind) expected(what);
  return take();
}

void Cursor::expect_end() const {
  if (!done()) expected("the end of the line");
}

void Cursor::expected(std::string_view what) const {
  reject(peek(), done() ? fmt::format("expected {} before the end of the line", what)
                        : fmt::format("expected {}, not '{}'", what, peek().text));
}

}  // namespace hdcsim
