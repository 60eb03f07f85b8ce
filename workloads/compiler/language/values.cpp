#include "workloads/compiler/language/values.hpp"

#include <cmath>

#include <fmt/core.h>

#include "isa/assembler/expression.hpp"

namespace hdcsim::tensor {
namespace {

constexpr std::size_t kLongestList = 1'000'000;

template <class T>
const T& held(const Value& value, std::string_view wanted) {
  if (!value.is<T>()) throw Misuse(fmt::format("expected {}, not {}", wanted, value.described()));
  return std::get<T>(value);
}

Value truth_of(bool holds) { return std::int64_t{holds ? 1 : 0}; }

bool same(const Value& a, const Value& b) {
  if (a.is<List>() && b.is<List>()) return std::ranges::equal(a.list(), b.list(), same);
  if (a.is<std::string>() && b.is<std::string>()) return a.text() == b.text();
  if (a.is_number() && b.is_number()) return a.number() == b.number();
  return a.is<std::monostate>() && b.is<std::monostate>();
}

/// As in assembly, but for Python's divisions.
Value on_numbers(Token symbol, const Value& a, const Value& b) {
  const bool integers = a.is<std::int64_t>() && b.is<std::int64_t>();
  if (symbol.is("/")) return a.number() / b.number();
  if (symbol.is("//") && !integers) return std::floor(a.number() / b.number());
  if (symbol.is("%") && !integers)
    return a.number() - std::floor(a.number() / b.number()) * b.number();
  if (symbol.is("//")) symbol.text = "/";
  const auto plain = [](const Value& value) {
    return value.is<double>() ? hdcsim::Value(value.number()) : hdcsim::Value(value.integer());
  };
  const hdcsim::Value result = apply_binary(symbol, plain(a), plain(b));
  if (const auto* real = std::get_if<double>(&result)) return *real;
  return std::get<std::int64_t>(result);
}

View on_tensors(Graph& graph, std::string_view symbol, const View& a, const View& b) {
  static const std::map<std::string_view, Op> direct{
      {"+", Op::add},    {"-", Op::sub},      {"*", Op::mul},   {"&", Op::bit_and},
      {"|", Op::bit_or}, {"^", Op::bit_xor},  {"<<", Op::shl},  {">>", Op::shr},
      {"<", Op::less},   {"<=", Op::at_most}, {"==", Op::equal}};
  const auto with = [&](Op op, const View& x, const View& y) {
    return graph.elementwise(op, {x, y});
  };
  const bool integers = is_integer(a.type) && is_integer(b.type);
  if (symbol == "@") return graph.product(a, b);
  if (symbol == ">") return with(Op::less, b, a);
  if (symbol == ">=") return with(Op::at_most, b, a);
  if (symbol == "!=") return inverted(graph, with(Op::equal, a, b));
  if (symbol == "/") return with(Op::div, integers ? converted(a, Type::f32) : a, b);
  if (symbol == "//") return graph.elementwise(Op::floor, {with(Op::div, a, b)});
  if (symbol == "%" && integers) return with(Op::mod, a, b);
  if (symbol == "%") return with(Op::sub, a, with(Op::mul, on_tensors(graph, "//", a, b), b));
  return with(direct.at(symbol), a, b);
}

}  // namespace

View inverted(Graph& graph, const View& view) {
  if (is_float(view.type)) throw Misuse("'~' needs integers");
  View result =
      graph.elementwise(Op::sub, {Value(std::int64_t{view.truths ? 1 : -1}).view(), view});
  result.truths = view.truths;
  return result;
}

Value::Value(List items) : variant(std::make_shared<List>(std::move(items))) {}

void Value::append(const List& items) {
  if (list().size() + items.size() > kLongestList)
    throw Misuse(fmt::format("a list has at most {} items", kLongestList));
  auto& own = std::get<SharedList>(*this);
  if (own.use_count() > 1) own = std::make_shared<List>(*own);
  own->insert(own->end(), items.begin(), items.end());
}

std::int64_t Value::integer() const { return held<std::int64_t>(*this, "an integer"); }
const std::string& Value::text() const { return held<std::string>(*this, "text"); }
const List& Value::list() const { return *held<SharedList>(*this, "a list"); }

double Value::number() const {
  return is<std::int64_t>() ? static_cast<double>(integer()) : held<double>(*this, "a number");
}

bool Value::truth() const {
  if (is<View>()) throw Misuse("a tensor cannot choose which lines run; use where(), & or |");
  return number() != 0;
}

Shape Value::shape() const {
  if (!is<List>()) return {integer()};
  Shape sizes;
  for (const Value& size : list()) sizes.push_back(size.integer());
  return sizes;
}

View Value::view() const {
  if (is<double>()) return {{}, Type::f64, real(number(), Type::f64), true};
  if (!is<std::int64_t>()) return held<View>(*this, "a tensor");
  const Expr constant = integer();
  return {{}, constant->range.fits(Type::i32) ? Type::i32 : Type::i64, constant, true};
}

std::string Value::described() const {
  if (is<View>()) return fmt::format("a tensor of {}", to_string(view().shape));
  if (is<List>()) return fmt::format("a list of {}", list().size());
  if (is<std::string>()) return quoted_string(text());
  if (is<std::int64_t>()) return std::to_string(integer());
  return is<double>() ? fmt::format("{:#}", number()) : "None";
}

Value operate(Graph& graph, const Token& symbol, const Value& a, const Value& b) {
  if (a.is_number() && b.is_number() && !symbol.is("@")) return on_numbers(symbol, a, b);
  const auto computes = [](const Value& value) { return value.is_number() || value.is<View>(); };
  if ((symbol.is("==") || symbol.is("!=")) && !(computes(a) && computes(b)))
    return truth_of(same(a, b) == symbol.is("=="));
  if (symbol.is("+") && a.is<List>()) {
    Value both = a;
    both.append(b.list());
    return both;
  }
  return on_tensors(graph, symbol.text, a.view(), b.view());
}

}  // namespace hdcsim::tensor
