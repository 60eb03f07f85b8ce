// The rules by which expressions are made. They find each integer's range, and keep index
// arithmetic as plain sums, so that a reshape of a reshape costs nothing. No rule touches float
// arithmetic, whose rounding is the program's.
#include <algorithm>
#include <bit>

#include "isa/instructions/arithmetic.hpp"
#include "isa/numbers/formats.hpp"
#include "workloads/compiler/graph/expression.hpp"

namespace hdcsim::tensor {
namespace {

using arithmetic::kAdd;
using arithmetic::kDiv;
using arithmetic::kMod;
using arithmetic::kMul;

Expr folded(Node node) {
  if (!is_float(node.type) && node.range.step == 0) return node.range.least;
  return Expr(std::move(node));
}

Range range_of(Op op, const std::vector<Expr>& args) {
  const Range a = args.front()->range;
  const Range b = args.back()->range;
  const Wide larger = std::max(a.magnitude(), b.magnitude());
  switch (op) {
    case Op::mul:
      return a * b;
    case Op::where:
      return args[1]->range | b;
    case Op::min:
      return Range::between(std::min(a.least, b.least), std::min(a.most, b.most), (a | b).step);
    case Op::max:
      return Range::between(std::max(a.least, b.least), std::max(a.most, b.most), (a | b).step);
    case Op::abs:
      return Range::between(0, larger);
    case Op::div:
      if (b.least < 1) return Range::between(-a.magnitude(), a.magnitude());
      return Range::between(std::min(kDiv(a.least, b.least), kDiv(a.least, b.most)),
                            std::max(kDiv(a.most, b.least), kDiv(a.most, b.most)));
    case Op::mod:
      return b.least < 1 ? Range::between(-larger, larger) : Range::between(0, b.most - 1);
    case Op::shr:
      return Range::between(std::min<Wide>(a.least, 0), std::max<Wide>(a.most, 0));
    case Op::bit_and:
      if (b.least >= 0) return Range::between(0, b.most);
      [[fallthrough]];
    case Op::bit_or:
    case Op::bit_xor: {
      const Wide power = Wide{1} << std::bit_width(static_cast<std::uint64_t>(larger));
      return Range::between(std::min(a.least, b.least) < 0 ? -power : 0, power - 1);
    }
    default:
      return is_comparison(op) ? Range{0, 1} : Range{};
  }
}

/// Takes the multiples of the divisor out of the dividend.
Expr divided(Op op, const Expr& dividend, std::int64_t divisor) {
  if (divisor == 1) return op == Op::div ? dividend : 0;
  Sum whole;
  Sum rest;
  Sum all(dividend);
  for (const auto& [term, weight] : Sum(dividend).terms) {  // a roll of a roll is one roll
    if (op != Op::mod || term->op != Op::mod || term->args[1] != divisor || weight != 1) continue;
    Sum joined = all;
    joined.add(term, -weight);
    joined.add(term->args[0], weight);
    if (joined.expression()->range.known()) all = joined;
  }
  for (const auto& [term, weight] : all.terms)
    weight % divisor == 0 ? whole.add(term, weight / divisor) : rest.add(term, weight);
  whole.constant = kDiv(all.constant, divisor);
  rest.constant = kMod(all.constant, divisor);
  Expr left = rest.expression();
  if (!dividend->range.known() || !left->range.known()) {  // a sum that wraps does not come apart
    left = dividend;
    whole = {};
  }
  const std::vector<Expr> args{left, divisor};
  const Expr quotient = folded({.op = Op::div, .args = args, .range = range_of(Op::div, args)});
  if (op == Op::div) return whole.expression() + quotient;
  if (quotient.integer()) return left - quotient * divisor;
  return Expr(Node{.op = op, .args = args, .range = range_of(op, args)});
}

/// What an operation on integers comes to, if that is something simpler.
Expr simpler(Op op, const Expr& a, const Expr& b) {
  const auto weighted = [](const Expr& first, std::int64_t weight, const Expr& second) {
    // Most index arithmetic is this simple.
    if (first.integer() == 0 || weight == 0) return second;
    if (second.integer() == 0 && weight == 1) return first;
    Sum sum(second);
    sum.add(first, weight);
    return sum.expression();
  };
  const std::optional<std::int64_t> known = b.integer();
  const Range x = a->range;
  const Range y = b->range;
  switch (op) {
    case Op::add:
      return weighted(b, 1, a);
    case Op::sub:
      return weighted(b, -1, a);
    case Op::neg:
      return weighted(a, -1, 0);
    case Op::mul:
      return known ? weighted(a, *known, 0) : a.integer() ? b * a : Expr();
    case Op::div:
    case Op::mod:
      return known > 0 ? divided(op, a, *known) : Expr();
    case Op::shl:
    case Op::shr:
      if (!known || *known < 0 || *known > 62) return {};
      return apply(op == Op::shl ? Op::mul : Op::div, {a, std::int64_t{1} << *known});
    case Op::min:
    case Op::max:
      if (x.most > y.least && y.most > x.least) return {};
      return (x.most <= y.least) == (op == Op::min) ? a : b;
    case Op::abs:
      return x.least >= 0 ? a : Expr();
    case Op::floor:
    case Op::round:
      return a;
    case Op::at_most:
      return 1 - less(b, a);
    case Op::less:
      if (x.most < y.least || x.least >= y.most) return x.most < y.least ? 1 : 0;
      // What is never equal is less unless it is greater, so that a sign takes one comparison.
      return known && !x.has(*known) ? 1 - less(b, a) : Expr();
    case Op::equal:
      if (known && !x.has(*known)) return 0;
      if (known && x.within(0, 1)) return *known == 1 ? a : 1 - a;
      return a == b ? 1 : Expr();
    default:
      return {};
  }
}

Expr chosen(const Expr& condition, const Expr& a, const Expr& b) {
  if (!condition->range.has(0) || a == b) return a;
  if (condition.integer()) return b;
  if (condition->range.within(0, 1) && a.integer() && b.integer()) return b + (a - b) * condition;
  if (condition->range.within(0, 1) && condition->op == Op::linear && condition->value == 1)
    return (1 - condition)->op == Op::linear ? Expr() : apply(Op::where, {1 - condition, b, a});
  return {};
}

}  // namespace

void Sum::add(const Expr& value, std::int64_t weight) {
  if (value->op == Op::constant || value->op == Op::linear) {
    constant = kAdd(constant, kMul(value->value, weight));
    for (std::size_t i = 0; i < value->args.size(); ++i)
      add(value->args[i], kMul(value->weights[i], weight));
    return;
  }
  auto term = std::ranges::find_if(terms, [&](const auto& held) { return held.first == value; });
  if (term == terms.end()) term = terms.insert(term, {value, 0});
  term->second = kAdd(term->second, weight);
  if (term->second == 0) terms.erase(term);
}

Expr Sum::expression() const {
  if (terms.empty()) return constant;
  if (constant == 0 && terms.size() == 1 && terms[0].second == 1) return terms[0].first;
  Node node{.op = Op::linear, .value = constant, .range = {constant, constant, 0}};
  node.args.reserve(terms.size());
  node.weights.reserve(terms.size());
  for (const auto& [term, weight] : terms) {
    if (term->op == Op::mod && term->args[1].integer() > 0) {  // x / c * c + x % c is x
      const Expr quotient = term->args[0] / term->args[1];
      const std::int64_t scaled = kMul(weight, term->args[1]->value);
      if (std::ranges::count(terms, std::pair(quotient, scaled)) > 0) {
        Sum joined = *this;
        joined.add(term, kMul(weight, std::int64_t{-1}));
        joined.add(quotient, kMul(scaled, std::int64_t{-1}));
        joined.add(term->args[0], weight);
        return joined.expression();
      }
    }
    node.args.push_back(term);
    node.weights.push_back(weight);
    node.range = node.range + term->range * Range{weight, weight, 0};
  }
  return folded(std::move(node));
}

Expr apply(Op op, std::vector<Expr> args) {
  const Type type = args.back()->type;
  if (op == Op::where) {
    if (Expr result = chosen(args[0], args[1], args[2])) return result;
  } else if (!is_float(type)) {
    if (op == Op::fma) return args[0] * args[1] + args[2];
    if (Expr result = simpler(op, args.front(), args.back())) return result;
  }
  const Range range = range_of(op, args);
  return folded({.op = op,
                 .type = is_float(type) && !is_comparison(op) ? type : Type::i64,
                 .args = std::move(args),
                 .range = range});
}

Expr operator+(const Expr& a, const Expr& b) { return apply(Op::add, {a, b}); }
Expr operator-(const Expr& a, const Expr& b) { return apply(Op::sub, {a, b}); }
Expr operator*(const Expr& a, const Expr& b) { return apply(Op::mul, {a, b}); }
Expr operator/(const Expr& a, const Expr& b) { return apply(Op::div, {a, b}); }
Expr operator%(const Expr& a, const Expr& b) { return apply(Op::mod, {a, b}); }

Expr cast(Type type, const Expr& value) {
  if (type == Type::u64) type = Type::i64;
  const bool from_float = is_float(value->type);
  if (from_float ? type == value->type : is_integer(type) && value->range.fits(type)) return value;
  if (value->op == Op::constant) {
    const std::uint64_t bits = convert(type, from_float ? Type::f64 : Type::i64, value->value);
    return is_float(type) ? real(decode(type, bits), type) : static_cast<std::int64_t>(bits);
  }
  if (value->op == Op::cast && from_float) {  // one that lost nothing need not have happened
    const Expr& source = value->args[0];
    const bool exact = is_float(source->type)
                           ? bits_of(value->type) >= std::max(32U, bits_of(source->type))
                           : source->range.fits(value->type) && source->range.fits(type);
    if (exact) return cast(type, source);
  }
  return Expr(Node{.op = Op::cast,
                   .type = type,
                   .args = {value},
                   .range = is_float(type) ? Range{} : Range::of(type)});
}

Expr checked(const Expr& index, std::int64_t extent) {
  if (index->range.within(0, extent - 1)) return index;
  return Expr(Node{.op = Op::checked, .args = {index}, .value = extent, .range = {0, extent - 1}});
}

Expr reduce(Op joins, Order order, const Expr& term, const Expr& count) {
  const bool floats = is_float(term->type);
  if (count.integer() == 1 && joins != Op::search) return substitute(term, kReduced, 0);
  if (count.integer() == 0) return cast(term->type, joins == Op::mul ? 1 : 0);
  Range range = term->range;
  if (joins == Op::add) range = range.summed(count->range);
  if (joins == Op::mul) range = range.within(0, 1) ? Range{0, 1} : Range{};
  if (joins == Op::mul && term->range.within(-1, 1) && term->range.least < 0)
    range = term->range | Range{1, 1, 0};
  if (joins == Op::search) range = Range::between(0, count->range.most - 1);
  return folded({.op = Op::reduce,
                 .type = floats && joins != Op::search ? term->type : Type::i64,
                 .args = {term, count},
                 .joins = joins,
                 .order = order,
                 .range = range});
}

Expr rebuild(const Expr& old, std::vector<Expr> args) {
  Expr made;
  if (old->op == Op::linear) {
    Sum sum(old->value);
    for (std::size_t i = 0; i < args.size(); ++i) sum.add(args[i], old->weights[i]);
    made = sum.expression();
  } else if (old->op == Op::cast) {
    made = cast(old->type, args[0]);
  } else if (old->op == Op::checked) {
    made = checked(args[0], old->value);
  } else if (old->op == Op::reduce) {
    made = reduce(old->joins, old->order, args[0], args[1]);
  } else if (old->op >= Op::add) {
    made = apply(old->op, std::move(args));
  } else {
    Node same = *old;
    same.args = std::move(args);
    return Expr(std::move(same));
  }
  if (old->line == 0 || made->line != 0) return made;
  Node placed = *made;
  placed.line = old->line;
  return Expr(std::move(placed));
}

}  // namespace hdcsim::tensor
