// The primitives of the language. library/prelude.tensor makes the other functions from them.
#include <cmath>

#include <fmt/core.h>

#include "base/fuzzing.hpp"
#include "isa/numbers/formats.hpp"
#include "workloads/compiler/language/values.hpp"

namespace hdcsim::tensor {
namespace {

using Arguments = const List&;

/// `on_number` is what it does to a number.
Builtin mathematical(Op op, double (*on_number)(double)) {
  return {1, [=](Graph& graph, Arguments x) -> Value {
            if (x[0].is_number()) return on_number(x[0].number());
            return graph.elementwise(op, {x[0].view()});
          }};
}

Builtin extreme(Op op) {
  return {2, [=](Graph& graph, Arguments x) -> Value {
            if (x[0].is_number() && x[1].is_number())
              return (x[0].number() < x[1].number()) == (op == Op::min) ? x[0] : x[1];
            return graph.elementwise(op, {x[0].view(), x[1].view()});
          }};
}

Builtin of_three(Op op) {
  return {3, [=](Graph& graph, Arguments x) -> Value {
            return graph.elementwise(op, {x[0].view(), x[1].view(), x[2].view()});
          }};
}

Value absolute(Graph& graph, Arguments x) {
  if (!x[0].is_number()) return graph.elementwise(Op::abs, {x[0].view()});
  return x[0].is<double>() ? Value(std::abs(x[0].number()))
                           : std::abs(std::max(x[0].integer(), -INT64_MAX));
}

Value convert_to(Graph& /*graph*/, Arguments x) {
  const std::optional<Type> type = parse_type(x[1].text());
  if (!type || !kStorable.contains(*type))
    throw Misuse(fmt::format("'{}' is not a type, such as i8 or f32", x[1].text()));
  return converted(x[0].view(), *type);
}

Value from_bits(Graph& /*graph*/, Arguments x) {
  const View bits = x[0].view();
  if (bits.type != Type::i32) throw Misuse("from_bits needs an i32");
  return View{bits.shape, Type::f32,
              Expr(Node{.op = Op::bits, .type = Type::f32, .args = {bits.element}})};
}

Value reduction(Graph& graph, Arguments x) {
  static const std::map<std::string, Op> joins{{"sum", Op::add},
                                               {"prod", Op::mul},
                                               {"min", Op::min},
                                               {"max", Op::max},
                                               {"argmax", Op::search}};
  const auto found = joins.find(x[0].text());
  if (found == joins.end()) throw Misuse(fmt::format("there is no reduction '{}'", x[0].text()));
  return graph.reduced(found->second, x[1].view(), x[2].integer());
}

Value take(Graph& /*graph*/, Arguments x) {
  const View view = x[0].view();
  std::vector<Subscript> subscripts(view.axis_number(x[2].integer()), Slice{});
  subscripts.push_back(x[1].is<View>() ? Subscript(x[1].view()) : x[1].integer());
  return indexed(view, subscripts);
}

Value random_rows(Graph& graph, Arguments x) {
  const bool fair = x[3].is<std::monostate>();
  if (!fair && !(x[3].number() >= 0 && x[3].number() <= 1)) throw Misuse("a chance is from 0 to 1");
  return graph.random_signs(x[0].shape(), x[1].integer(), x[2].integer(),
                            fair ? -1 : std::llround(x[3].number() * 65536));
}

Value counted(Graph& /*graph*/, Arguments x) {
  constexpr std::int64_t kMost = kFuzzing ? 100 : 1'000'000;
  if (Wide{x[1].integer()} - x[0].integer() > kMost)
    throw Misuse(fmt::format("a range has at most {} items", kMost));
  List numbers;
  for (std::int64_t n = x[0].integer(); n < x[1].integer(); ++n) numbers.emplace_back(n);
  return numbers;
}

}  // namespace

const std::map<std::string, Builtin, std::less<>>& builtins() {
  // clang-format off
  static const std::map<std::string, Builtin, std::less<>> all{
    {"sqrt", mathematical(Op::sqrt, std::sqrt)},
    {"floor", mathematical(Op::floor, std::floor)},
    {"round", mathematical(Op::round, std::nearbyint)},
    {"exp", mathematical(Op::exp, std::exp)},
    {"log", mathematical(Op::log, std::log)},
    {"sin", mathematical(Op::sin, std::sin)},
    {"cos", mathematical(Op::cos, std::cos)},
    {"tanh", mathematical(Op::tanh, std::tanh)},
    {"erf", mathematical(Op::erf, std::erf)},
    {"abs", {1, absolute}},
    {"minimum", extreme(Op::min)},
    {"maximum", extreme(Op::max)},
    {"fma", of_three(Op::fma)},
    {"where", of_three(Op::where)},
    {"sign", {1, [](Graph& graph, Arguments x) -> Value { return graph.sign(x[0].view()); }}},
    {"cast", {2, convert_to}},
    {"from_bits", {1, from_bits}},
    {"reduce", {3, reduction}},
    {"segment_sum", {3, [](Graph& graph, Arguments x) -> Value { return graph.segment_sums(x[0].view(), x[1].view(), x[2].view()); }}},
    {"random_rows", {4, random_rows}},
    {"arange", {1, [](Graph&, Arguments x) -> Value { return arange(x[0].integer()); }}},
    {"reshape", {2, [](Graph&, Arguments x) -> Value { return reshaped(x[0].view(), x[1].shape()); }}},
    {"permute", {2, [](Graph&, Arguments x) -> Value { return permuted(x[0].view(), x[1].shape()); }}},
    {"expand", {2, [](Graph&, Arguments x) -> Value { return broadcast(x[0].view(), x[1].shape()); }}},
    {"take_along", {3, take}},
    {"axis_of", {2, [](Graph&, Arguments x) -> Value { return std::int64_t{x[0].view().axis_number(x[1].integer())}; }}},
    {"real_power", {2, [](Graph&, Arguments x) -> Value { return std::pow(x[0].number(), x[1].number()); }}},
    {"shape", {1, [](Graph&, Arguments x) -> Value { const Shape sizes = x[0].view().shape; return List(sizes.begin(), sizes.end()); }}},
    {"type", {1, [](Graph&, Arguments x) -> Value { return std::string(name_of(x[0].view().type)); }}},
    {"kind", {1, [](Graph&, Arguments x) -> Value { return std::string(std::array{"none", "int", "float", "text", "list", "tensor"}.at(x[0].index())); }}},
    {"len", {1, [](Graph&, Arguments x) -> Value { return x[0].is<View>() ? x[0].view().shape[x[0].view().axis_number(0)] : std::ssize(x[0].list()); }}},
    {"between", {2, counted}},
    {"int", {1, [](Graph&, Arguments x) -> Value { return x[0].is<double>() ? static_cast<std::int64_t>(encode(Type::i64, x[0].number())) : x[0].integer(); }}},
  };
  // clang-format on
  return all;
}

}  // namespace hdcsim::tensor
