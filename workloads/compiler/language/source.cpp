#include "workloads/compiler/language/source.hpp"

#include <set>
#include <utility>

#include <fmt/core.h>

#include "base/text.hpp"

namespace hdcsim::tensor {
namespace {

int nesting_of(const Token& token) {
  return token.is("(") || token.is("[") ? 1 : token.is(")") || token.is("]") ? -1 : 0;
}

/// The assembler's tokens differ a little: its words hold dots, and it has fewer symbols.
void append(Statement& tokens, Token token) {
  if (token.kind == Token::Kind::symbol && token.glued && !tokens.empty() &&
      tokens.back().kind == Token::Kind::symbol) {
    const std::string pair = tokens.back().text + token.text;
    static const std::set<std::string> pairs{
        "**", "//", "-=", "*=", "/=", "//=", "%=", "&=", "|=", "^=", "@="};
    if (pairs.contains(pair)) {
      tokens.back().text = pair;
      return;
    }
  }
  const bool splits =
      token.kind == Token::Kind::word && token.text != "..." && !token.text.starts_with("machine.");
  for (std::size_t dot = 0; splits && (dot = token.text.find('.', 1)) != std::string::npos;) {
    tokens.emplace_back(token).text.resize(dot);
    token.text.erase(0, dot);
    token.column += static_cast<std::uint32_t>(dot);
  }
  tokens.push_back(std::move(token));
}

/// A statement goes on while a bracket is open.
std::deque<Statement> statements_of(const std::deque<SourceLine>& lines) {
  std::deque<Statement> statements;
  Statement tokens;
  int open = 0;
  for (const SourceLine& line : lines) {
    for (const Token& token : tokenize(line)) {
      if (token.kind != Token::Kind::end) {
        open += nesting_of(token);
        append(tokens, token);
      } else if (line.text[token.column - 1] == ';') {
        reject(token, "a line has one statement, and a comment starts with '#'");
      } else if (open <= 0 && !tokens.empty()) {
        tokens.push_back(token);
        statements.push_back(std::exchange(tokens, {}));
        open = 0;
      }
    }
  }
  if (!tokens.empty()) reject(tokens.front(), "this statement leaves a bracket open");
  return statements;
}

void refuse_other_python(const Statement& tokens) {
  static const std::set<std::string> statements{"while", "break", "continue", "import",
                                                "from",  "with",  "class",    "global"};
  for (const Token& token : tokens) {
    const bool first = &token == tokens.data();
    if (token.kind != Token::Kind::word) continue;
    if (first && statements.contains(token.text) && tokens[1].kind != Token::Kind::symbol)
      reject(token, fmt::format("a tensor program has no '{}'", token.text));
    if (!first && (token.is("for") || token.is("if")))
      reject(token,
             fmt::format("'{}' only starts a statement; use a block, or where()", token.text));
  }
}

bool opens_block(const Statement& tokens) {
  const Token& word = tokens.front();
  return word.is("for") || word.is("if") || word.is("elif") || word.is("else") || word.is("def") ||
         (word.is("region") && !tokens[1].is("="));
}

std::vector<Line> take_block(std::deque<Statement>& rest, std::uint32_t outer, int depth) {
  constexpr int kMaxDepth = 100;
  std::vector<Line> lines;
  const std::uint32_t column = rest.empty() ? 0 : rest.front().front().column;
  while (!rest.empty() && rest.front().front().column > outer) {
    Statement& tokens = lines.emplace_back(Line{std::move(rest.front())}).tokens;
    rest.pop_front();
    const Token first = tokens.front();
    if (first.column != column) reject(first, "this is not indented as any block before it is");
    if (!opens_block(tokens)) {
      refuse_other_python(tokens);
      continue;
    }
    if (depth == kMaxDepth) reject(first, fmt::format("blocks nest at most {} deep", kMaxDepth));
    int open = 0;
    const auto colon = std::ranges::find_if(tokens, [&](const Token& token) {
      return (open += nesting_of(token)) == 0 && token.is(":");
    });
    if (colon == tokens.end()) reject(tokens.back(), "expected ':'");
    std::deque<Statement> beside{{colon + 1, tokens.end()}};
    tokens.erase(colon, tokens.end() - 1);
    lines.back().block = take_block(beside[0].size() > 1 ? beside : rest, column, depth + 1);
    if (lines.back().block.empty()) reject(first, "this needs an indented block after it");
  }
  return lines;
}

}  // namespace

Source::Source(const std::string& text, const std::string& file) {
  for (std::string_view rest = text; !rest.empty();) {
    text_lines.push_back(
        {file, static_cast<std::uint32_t>(text_lines.size() + 1), std::string(take_line(rest))});
  }
  std::deque<Statement> statements = statements_of(text_lines);
  lines = take_block(statements, 0, 0);
}

}  // namespace hdcsim::tensor
