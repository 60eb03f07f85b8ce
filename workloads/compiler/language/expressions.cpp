// Expressions, with Python's operators and precedence, evaluated as they are parsed.
#include <cmath>
#include <numbers>
#include <utility>

#include <fmt/core.h>

#include "isa/assembler/expression.hpp"
#include "workloads/compiler/language/interpreter.hpp"

namespace hdcsim::tensor {
namespace {

constexpr int kNotLevel = 3;
constexpr int kComparisonLevel = 4;
constexpr int kSignLevel = 11;

/// How tightly an operator binds; 0 for any other token.
int level_of(const Token& token) {
  static const std::map<std::string, int, std::less<>> levels{
      {"or", 1}, {"and", 2}, {"==", 4}, {"!=", 4},  {"<", 4},  {"<=", 4}, {">", 4},
      {">=", 4}, {"|", 5},   {"^", 6},  {"&", 7},   {"<<", 8}, {">>", 8}, {"+", 9},
      {"-", 9},  {"*", 10},  {"/", 10}, {"//", 10}, {"%", 10}, {"@", 10}, {"**", 12}};
  const auto found = token.kind == Token::Kind::string ? levels.end() : levels.find(token.text);
  return found == levels.end() ? 0 : found->second;
}

Value value_of(const Constant& constant) {
  return std::visit([](const auto& held) { return Value(held); }, constant);
}

Token spelt(Token token, const char* text) {
  token.text = text;
  return token;
}

/// A list is indexed as a tensor of its positions would be.
Value items_of(const List& list, const std::vector<Subscript>& subscripts) {
  const View places = indexed(arange(std::ssize(list)), subscripts);
  if (places.rank() > 1 || places.element->reads) throw Misuse("a list takes a number or a slice");
  List items;
  for (std::int64_t n = 0; n < size_of(places.shape); ++n) {
    const std::optional<std::int64_t> place = substitute(places.element, 0, n).integer();
    if (!place) throw Misuse("a list takes a number or a slice");
    items.push_back(list.at(*place));
  }
  return places.rank() == 0 ? items.front() : Value(items);
}

/// Passes over an operand, and the operators that bind more tightly than `level`.
void skip_operand(Cursor& cursor, int level) {
  for (int open = 0; cursor.peek().kind != Token::Kind::end; cursor.take()) {
    const Token& token = cursor.peek();
    const bool closes = token.is(")") || token.is("]");
    const bool ends = closes || token.is(",") || token.is(":") ||
                      (level_of(token) > 0 && level_of(token) <= level);
    if (open == 0 && ends) return;
    open += closes ? -1 : token.is("(") || token.is("[") ? 1 : 0;
  }
}

}  // namespace

Value Interpreter::expressions(Cursor& cursor) {
  List items{expression(cursor)};
  while (cursor.accept(",")) items.push_back(expression(cursor));
  return items.size() == 1 ? items.front() : Value(items);
}

Value Interpreter::expression(Cursor& cursor, int least) {
  constexpr int kMaxDepth = 200;
  if (++depth_ > kMaxDepth)
    throw Misuse(fmt::format("expressions and calls nest at most {} deep", kMaxDepth));
  Value left = operand(cursor);
  for (int last = 0; level_of(cursor.peek()) >= least;) {
    const Token& symbol = cursor.take();
    const int level = level_of(symbol);
    if (std::exchange(last, level) == kComparisonLevel && level == kComparisonLevel)
      reject(symbol, "comparisons do not chain; join them with 'and' or &");
    if (level < kNotLevel && blaming(symbol, [&] { return left.truth(); }) == symbol.is("or")) {
      skip_operand(cursor, level);
      continue;
    }
    const Value right = expression(cursor, symbol.is("**") ? kSignLevel : level + 1);
    left = blaming(symbol, [&]() -> Value {
      if (symbol.is("**")) return call(symbol, "pow", {left, right}, nullptr);
      return level < kNotLevel ? right : operate(graph_, symbol, left, right);
    });
  }
  --depth_;
  return left;
}

Value Interpreter::operand(Cursor& cursor) {
  const Token& start = cursor.peek();
  if (cursor.accept("not") || cursor.accept("-") || cursor.accept("~")) {
    const Value value = expression(cursor, start.is("not") ? kNotLevel : kSignLevel);
    return blaming(start, [&]() -> Value {
      if (start.is("~"))
        return value.is<View>() ? Value(inverted(graph_, value.view())) : Value(~value.integer());
      if (start.is("-") && value.is<View>()) return graph_.elementwise(Op::neg, {value.view()});
      return operate(graph_, start.is("-") ? start : spelt(start, "=="), std::int64_t{0}, value);
    });
  }
  Value value = primary(cursor);
  for (;;) {
    const Token& next = cursor.peek();
    if (cursor.accept("[")) {
      const std::vector<Subscript> place = subscripts(cursor);
      value = blaming(next, [&]() -> Value {
        return value.is<List>() ? items_of(value.list(), place)
                                : graph_.bounded(indexed(value.view(), place));
      });
    } else if (next.kind == Token::Kind::word && next.text.starts_with('.') && !next.is("...")) {
      cursor.take();  // x.f(y) is f(x, y), and x.f is f(x)
      value = call(next, next.text.substr(1), {value}, cursor.accept("(") ? &cursor : nullptr);
    } else {
      return value;
    }
  }
}

Value Interpreter::primary(Cursor& cursor) {
  const Token& start = cursor.peek();
  if (cursor.accept("(") || cursor.accept("[")) {
    const std::string_view close = start.is("(") ? ")" : "]";
    List items;
    bool comma = false;
    while (!cursor.peek().is(close) && (items.empty() || comma)) {
      items.push_back(expression(cursor));
      comma = cursor.accept(",");
    }
    cursor.expect(close);
    return start.is("(") && items.size() == 1 && !comma ? items.front() : Value(items);
  }
  if (start.kind == Token::Kind::string) return cursor.take().text;
  if (start.kind == Token::Kind::number)
    return value_of(evaluate(cursor.take().text, {}, {start.line->file, start.line->number}));
  const Token& name = cursor.expect(Token::Kind::word, "a value");
  if (cursor.accept("(")) return call(name, name.text, {}, &cursor);
  return blaming(name, [&] { return look_up(name); });
}

std::vector<Subscript> Interpreter::subscripts(Cursor& cursor) {
  std::vector<Subscript> all;
  const auto absent = [&] {
    return cursor.peek().is(":") || cursor.peek().is(",") || cursor.peek().is("]");
  };
  const auto bound = [&] {
    return absent() ? std::nullopt : std::optional(expression(cursor).integer());
  };
  const auto one = [&]() -> Subscript {
    if (cursor.accept("...")) return Ellipsis{};
    const Value first = cursor.peek().is(":") ? Value() : expression(cursor);
    if (!cursor.accept(":")) {
      if (first.is<std::monostate>()) return NewAxis{};
      return first.is<View>() ? Subscript(first.view()) : first.integer();
    }
    Slice slice{.end = bound()};
    if (!first.is<std::monostate>()) slice.first = first.integer();
    if (cursor.accept(":")) slice.step = bound();
    return slice;
  };
  for (bool more = true; more; more = cursor.accept(","))
    all.push_back(blaming(cursor.peek(), one));
  cursor.expect("]");
  return all;
}

Value Interpreter::look_up(const Token& name) {
  static const std::map<std::string, Value, std::less<>> fixed{
      {"None", {}},      {"True", std::int64_t{1}}, {"False", std::int64_t{0}},
      {"inf", HUGE_VAL}, {"nan", std::nan("")},     {"pi", std::numbers::pi}};
  for (const Variables* variables : {locals_, &globals_}) {
    const auto found = variables->find(name.text);
    if (found != variables->end()) return found->second;
    if (in_prelude_) return fixed.at(name.text);
  }
  if (buffers_.has(name.text)) return buffers_.read(name.text);
  if (constants_.contains(name.text)) return value_of(constants_.at(name.text));
  if (fixed.contains(name.text)) return fixed.at(name.text);
  std::vector<std::string> known = buffers_.names();
  for (const auto& [other, variable] : *locals_) known.push_back(other);
  for (const auto& [other, constant] : constants_) known.push_back(other);
  throw Misuse(fmt::format("unknown name '{}'{}", name.text, suggestion(name.text, known)));
}

/// With a cursor, it first reads the other arguments, up to the closing bracket.
Value Interpreter::call(const Token& at, const std::string& name, List given, Cursor* cursor) {
  Keywords keywords;
  while (cursor != nullptr && !cursor->accept(")")) {
    if (cursor->peek(1).is("=")) {
      const Token& keyword = cursor->expect(Token::Kind::word, "a name");
      cursor->take();
      keywords[keyword.text] = expression(*cursor);
    } else {
      given.push_back(expression(*cursor));
    }
    if (!cursor->peek().is(")")) cursor->expect(",");
  }
  return blaming(at, [&]() -> Value {
    // A program may hide any function, so that new ones cannot break it.
    if (!in_prelude_ && functions_.contains(name))
      return call(Function(functions_.at(name)), given, keywords);
    if (prelude_.contains(name)) return call(prelude_.at(name), given, keywords);
    const auto builtin = builtins().find(name);
    if (builtin == builtins().end()) {
      std::vector<std::string> known;
      known.reserve(functions_.size() + prelude_.size() + builtins().size());
      for (const auto& [other, function] : functions_) known.push_back(other);
      for (const auto& [other, function] : prelude_) known.push_back(other);
      for (const auto& [other, function] : builtins()) known.push_back(other);
      throw Misuse(fmt::format("unknown function '{}'{}", name, suggestion(name, known)));
    }
    if (given.size() != builtin->second.arity || !keywords.empty())
      throw Misuse(
          fmt::format("'{}' takes {} argument(s), by position", name, builtin->second.arity));
    const Value result = builtin->second.call(graph_, given);
    return result.is<View>() ? graph_.bounded(result.view()) : result;
  });
}

Value Interpreter::call(const Function& function, const List& given, const Keywords& keywords) {
  Variables variables;
  std::string form;
  std::size_t used = 0;
  for (std::size_t n = 0; n < function.parameters.size(); ++n) {
    const auto& [name, fallback] = function.parameters[n];
    form += (n == 0 ? "" : ", ") + name;
    if (n < given.size() || keywords.contains(name)) {
      variables[name] = n < given.size() ? given[n] : keywords.at(name);
      ++used;
    } else if (fallback) {
      variables[name] = *fallback;
    }
  }
  if (variables.size() != function.parameters.size() || used != given.size() + keywords.size())
    throw Misuse(fmt::format("the form is {}({})", function.definition->tokens[1].text, form));

  // An error ends the compilation, so nothing need be put back then.
  Variables* const outer = std::exchange(locals_, &variables);
  const std::uint32_t line = graph_.line;
  const bool outer_in_prelude = std::exchange(in_prelude_, function.in_prelude);
  std::optional<Value> result;
  try {
    result = run_block(function.definition->block);
  } catch (const Misuse&) {
    in_prelude_ = outer_in_prelude;
    throw;
  }
  in_prelude_ = outer_in_prelude;
  locals_ = outer;
  graph_.line = line;
  return result.value_or(Value());
}

}  // namespace hdcsim::tensor
