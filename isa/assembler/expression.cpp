#include "isa/assembler/expression.hpp"

#include <charconv>
#include <limits>

#include <fmt/core.h>

namespace hdcsim {
namespace {

/// How tightly a binary operator binds; 0 for any other token.
int precedence(const Token& token) {
  static const std::map<std::string, int, std::less<>> levels{
      {"||", 1}, {"&&", 2}, {"|", 3},  {"^", 4},  {"&", 5},  {"==", 6},
      {"!=", 6}, {"<", 7},  {"<=", 7}, {">", 7},  {">=", 7}, {"<<", 8},
      {">>", 8}, {"+", 9},  {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};
  const auto found = token.kind == Token::Kind::symbol ? levels.find(token.text) : levels.end();
  return found == levels.end() ? 0 : found->second;
}

Value parse_number(const Token& token) {
  std::string digits = token.text;
  std::erase(digits, '_');
  const char* end = digits.data() + digits.size();
  int base = 10;
  if (digits.starts_with("0x") || digits.starts_with("0X")) base = 16;
  if (digits.starts_with("0b")) base = 2;
  std::uint64_t integer = 0;
  const auto whole = std::from_chars(digits.data() + (base == 10 ? 0 : 2), end, integer, base);
  if (whole.ptr == end && whole.ec == std::errc{}) return static_cast<std::int64_t>(integer);
  double real = 0;
  const auto fraction = std::from_chars(digits.data(), end, real);
  if (whole.ptr != end && fraction.ptr == end && fraction.ec == std::errc{}) return real;
  reject(token, fmt::format("'{}' is not a number that fits in 64 bits", token.text));
}

/// Recursive descent. The side of `?:`, `&&` or `||` that is not needed is parsed but not `live`.
class Parser {
 public:
  Parser(Cursor& cursor, Scope& scope) : cursor_(cursor), scope_(scope) {}

  Value conditional(bool live) {
    const Token& start = cursor_.peek();
    const Depth guard(*this);
    Value condition = binary(1, live);
    if (!cursor_.accept("?")) return condition;
    const bool holds = live && as_integer(condition, start) != 0;
    const Value first = conditional(holds);
    cursor_.expect(":");
    const Value second = conditional(live && !holds);
    return holds ? first : second;
  }

 private:
  struct Depth {
    explicit Depth(Parser& owner) : parser(owner) {
      constexpr int kMaxDepth = 200;
      if (++parser.depth_ > kMaxDepth) {
        reject(parser.cursor_.peek(),
               fmt::format("the expression nests too deeply: the limit is {}", kMaxDepth));
      }
    }
    ~Depth() { --parser.depth_; }
    Parser& parser;
  };

  Value binary(int least, bool live) {
    Value left = unary(live);
    while (precedence(cursor_.peek()) >= least) {
      const Token& symbol = cursor_.take();
      const bool settled = live && (symbol.is("&&") || symbol.is("||")) &&
                           (as_integer(left, symbol) != 0) == symbol.is("||");
      const Value right = binary(precedence(symbol) + 1, live && !settled);
      if (live) left = apply_binary(symbol, left, settled ? left : right);
    }
    return left;
  }

  Value unary(bool live) {
    const Token& token = cursor_.peek();
    if (!cursor_.accept("-") && !cursor_.accept("~") && !cursor_.accept("!")) return indexed(live);
    const Depth guard(*this);
    const Value operand = unary(live);
    return live ? apply_unary(token, operand) : operand;
  }

  Value indexed(bool live) {
    const Token& start = cursor_.peek();
    Value value = primary(live);
    if (!cursor_.accept("[")) return value;
    const Token& at = cursor_.peek();
    const Value position = conditional(live);
    cursor_.expect("]");
    if (!live) return value;
    const auto* array = std::get_if<RegisterArray>(&value);
    if (array == nullptr) reject(start, "only an array of registers can be indexed");
    const std::int64_t index = as_integer(position, at);
    if (index < 0 || index >= array->count) {
      reject(at, fmt::format("register index {} is out of range 0 to {}", index, array->count - 1));
    }
    return Register{array->first.file, static_cast<std::uint8_t>(array->first.index + index)};
  }

  Value primary(bool live) {
    if (cursor_.accept("(")) {
      Value inner = conditional(live);
      cursor_.expect(")");
      return inner;
    }
    if (cursor_.peek().kind == Token::Kind::number) return parse_number(cursor_.take());
    if (cursor_.peek().kind == Token::Kind::string) return cursor_.take().text;
    const Token& name = cursor_.expect(Token::Kind::word, "a value");
    if (cursor_.accept("(")) return call(name, live);
    if (!live) return {};
    if (const auto reg = numbered_register(name)) return *reg;
    const Scope& scope = scope_of(name, scope_);
    if (const Value* value = scope.find(name.text)) return *value;
    reject(name,
           fmt::format("unknown name '{}'{}", name.text, suggestion(name.text, scope.names())));
  }

  Value call(const Token& name, bool live) {
    std::vector<Value> arguments{conditional(live)};
    while (cursor_.accept(",")) arguments.push_back(conditional(live));
    cursor_.expect(")");
    return live ? apply_function(name, arguments) : Value{};
  }

  Cursor& cursor_;
  Scope& scope_;
  int depth_ = 0;
};

}  // namespace

Value parse_expression(Cursor& cursor, Scope& scope) {
  return Parser(cursor, scope).conditional(true);
}

std::int64_t parse_integer(Cursor& cursor, Scope& scope, std::int64_t least, std::int64_t most) {
  const Token& start = cursor.peek();
  const std::int64_t value = as_integer(parse_expression(cursor, scope), start);
  if (value < least || value > most) {
    reject(start, fmt::format("{} is outside {} to {}", value, least, most));
  }
  return value;
}

std::string parse_string(Cursor& cursor, Scope& scope) {
  const Token& start = cursor.peek();
  const Value value = parse_expression(cursor, scope);
  if (!std::holds_alternative<std::string>(value)) reject(start, "expected a string");
  return std::get<std::string>(value);
}

Scope scope_with(const Constants& constants) {
  Scope scope;
  scope.define("true", std::int64_t{1});
  scope.define("false", std::int64_t{0});
  scope.define("inf", std::numeric_limits<double>::infinity());
  scope.define("nan", std::numeric_limits<double>::quiet_NaN());
  for (const auto& [name, constant] : constants) {
    scope.define(name, std::visit([](const auto& value) { return Value(value); }, constant));
  }
  return scope;
}

Constant evaluate(const std::string& text, const Constants& constants, const Location& location) {
  const SourceLine line{location.file, static_cast<std::uint32_t>(location.line), text};
  const Statement statement = tokenize(line);
  Cursor cursor(statement);
  Scope scope = scope_with(constants);
  const Value value = parse_expression(cursor, scope);
  cursor.expect_end();
  if (const auto* string = std::get_if<std::string>(&value)) return *string;
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return *integer;
  return as_real(value, statement.front());
}

}  // namespace hdcsim
