#include "workloads/compiler/emit/rows.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

namespace hdcsim::tensor {
namespace {

/// With more, plain vector code is as fast.
constexpr std::size_t kMostTerms = 9;

Row operator+(Row sum, const Row& more) {
  for (const Term& term : more) {
    const auto like = std::ranges::find_if(
        sum, [&](const Term& t) { return t.held == term.held && t.factor == term.factor; });
    like == sum.end() ? sum.push_back(term) : void(like->weight += term.weight);
  }
  std::erase_if(sum, [](const Term& term) { return term.weight == 0; });
  const auto inexact = [](const Term& term) {
    return std::abs(term.weight) > INT32_MAX || std::abs(term.weight) < 0x1p-8;
  };
  if (sum.size() > kMostTerms || std::ranges::any_of(sum, inexact)) throw NotARow{};
  return sum;
}

Row constant(double value) { return Row() + Row{{.weight = value}}; }
Term opposite(Term term) { return scaled({std::move(term)}, -1)[0]; }
/// From +-1 to 1 or 0.
Row truth(const Term& sign) { return constant(0.5) + scaled({sign}, 0.5); }

double constant_in(const Row& row) {
  const auto found =
      std::ranges::find_if(row, [](const Term& t) { return t.held.empty() && t.is_bits(); });
  return found == row.end() ? 0 : found->weight;
}

double largest_in(const Row& row) {
  double sum = 0;
  for (const Term& term : row)
    sum +=
        std::abs(term.weight) * term.largest * static_cast<double>(term.factor->range.magnitude());
  return sum;
}

bool is_ternary(const Row& row) {
  return row.size() == 2 && std::abs(row[0].weight) == std::abs(row[1].weight) &&
         std::ranges::all_of(row,
                             [](const Term& term) { return term.is_bits() && !term.held.empty(); });
}

}  // namespace

double denominator_of(const Row& row) {
  double denominator = 1;
  for (const Term& term : row) {
    while (term.weight * denominator != std::trunc(term.weight * denominator)) denominator *= 2;
  }
  return denominator;
}

Row scaled(Row row, double weight) {
  for (Term& term : row) term.weight *= weight;
  return row;
}

Rows::Rows(Emitter& emitter, Stretch stretch) : emitter_(emitter), stretch_(std::move(stretch)) {
  emitter.bind(stretch_.axis, 0, emitter.scalar(stretch_.first));
  emitter.code.set_dimension(emitter.scalar(stretch_.count), stretch_.count->range.most);
}

Term Rows::make(const char* mnemonic, const std::string& operands, double weight) {
  return {emitter_.code.value('h', mnemonic, operands), weight};
}

Operand Rows::held(const Term& term) {
  return term.held.empty() ? make("hrange", "0, " + emitter_.scalar(stretch_.count)).held
                           : term.held;
}

Operand Rows::bits(const Term& term) {
  if (term.weight > 0) return held(term);
  return (term.held.empty() ? make("hzero", "") : make("hnot", term.held)).held;
}

Row Rows::of(const Expr& value) {
  if (is_float(value->type)) throw NotARow{};
  if (value.integer()) return constant(static_cast<double>(value->value));
  if (!value.uses(stretch_.axis) && value->op != Op::random) return {{.factor = value}};
  if (const auto found = known_.find(value); found != known_.end()) return found->second;
  Code& code = emitter_.code;
  const std::uint32_t outer = std::exchange(code.line, value->line != 0 ? value->line : code.line);
  const Row row = compute(value);
  code.line = outer;
  return known_[value] = row;
}

Row Rows::compute(const Expr& value) {
  const std::vector<Expr>& args = value->args;
  const bool truths =
      std::ranges::all_of(args, [](const Expr& arg) { return arg->range.within(0, 1); });
  const auto sign = [&](const Expr& arg) { return positive(of(arg) + constant(-0.5)); };
  switch (value->op) {
    case Op::read:
      return read(value);
    case Op::random: {
      const std::string stream = emitter_.scalar(args[0]) + ", " + emitter_.scalar(args[1]);
      return {args[3] == -1 ? make("hrand", stream)
                            : make("hrand.biased", stream + ", " + emitter_.scalar(args[3]))};
    }
    case Op::linear: {
      Row sum = of(value->value);
      for (std::size_t i = 0; i < args.size(); ++i)
        sum = sum + scaled(of(args[i]), static_cast<double>(value->weights[i]));
      return sum;
    }
    case Op::mul:
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor: {
      if (!truths && value->op != Op::mul) break;
      const Row a = truths ? Row{sign(args[0])} : of(args[0]);
      const Row b = truths ? Row{sign(args[1])} : of(args[1]);
      if (!truths) return product(a, b);
      if (value->op == Op::bit_xor) return constant(0.5) + scaled(product(a, b), -0.5);
      return truth(value->op == Op::bit_or ? opposite(both(opposite(a[0]), opposite(b[0])))
                                           : both(a[0], b[0]));
    }
    case Op::less:
    case Op::equal:
      return comparison(value);
    case Op::min:
    case Op::max:
      return of(apply(Op::where, {less(args[0], args[1]), args[value->op == Op::min ? 0 : 1],
                                  args[value->op == Op::min ? 1 : 0]}));
    case Op::where:
      return choice(value);
    case Op::reduce:
      return bundle(value);
    default:
      break;
  }
  throw NotARow{};
}

Row Rows::read(const Expr& value) {
  const Store& store = *value->tensor->store;
  if (&store == emitter_.changing) throw NotARow{};
  if (store.planes == 0) {
    if (store.type > Type::i32 || is_unsigned(store.type) ||
        stride_along(value->args[0], stretch_.axis) != 1)
      throw NotARow{};
    return {{.held = emitter_.code.value('c', fmt::format("cload.{}", name_of(store.type)),
                                         emitter_.address(value)),
             .largest = static_cast<double>(value->range.magnitude())}};
  }
  // A row that is turned is read as it lies, and then rotated.
  Expr straight = value;
  Expr turn = 0;
  for (const auto& [term, weight] : Sum(value->args[0]).terms) {
    if (term->op != Op::mod || term->args[1] != stretch_.count || stretch_.first != 0 ||
        stride_along(term->args[0], stretch_.axis) != 1)
      continue;
    const Expr lane = axis(stretch_.axis, stretch_.count->value);
    turn = (lane - term->args[0]) % stretch_.count;
    straight = rebuild(value, {replace(value->args[0], term, lane)});
    break;
  }
  if (!reads_whole_words(straight, stretch_.axis)) throw NotARow{};
  const double half = static_cast<double>(store.range.step) / 2;
  Row row = constant(static_cast<double>(store.range.least) + half * store.planes);
  for (int plane = 0; plane < store.planes; ++plane) {
    Term term = make("hload", emitter_.address(straight, plane), half);
    if (turn != 0) term = make("hrotate", term.held + ", " + emitter_.scalar(turn), half);
    factors_[term.held] = {{straight, turn}};
    row = row + Row{term};
  }
  return row;
}

Row Rows::product(const Row& a, const Row& b) {
  const auto times = [&](const Term& p, const Term& q) {
    const Term& x = p.is_counter() || q.held.empty() ? p : q;
    const Term& y = &x == &p ? q : p;
    Term made{x.held, x.weight * y.weight, x.factor * y.factor, x.largest};
    if (y.is_counter()) throw NotARow{};
    if (y.held.empty()) return made;
    if (x.held == y.held) return Term{"", made.weight, made.factor};
    made.weight = -made.weight;  // xor and `cbind` negate where the bit is 1
    if (x.is_counter()) {
      made.held = zeroed_counter(x.largest);
      add_to(made.held, {{x.held}});
      emitter_.code.effect(fmt::format("cbind {}, {}", made.held, y.held));
    } else {
      made.held = make("hbind", x.held + ", " + y.held).held;
      if (factors_.contains(x.held) && factors_.contains(y.held)) {
        std::vector<Factor>& all = factors_[made.held] = factors_[x.held];
        all.insert(all.end(), factors_[y.held].begin(), factors_[y.held].end());
      }
    }
    return made;
  };
  if (is_ternary(a) && is_ternary(b)) {
    // A ternary row is 0 where its two halves disagree. So is the product, wherever either does.
    const Term first = times(a[0], b[0]);
    const Term agree_in_a = times(a[0], a[1]);
    Term agree = both(agree_in_a, times(b[0], b[1]));
    return Row() + scaled({first, times(first, agree)}, 2);
  }
  Row sum;
  for (const Term& x : a) {
    for (const Term& y : b) sum = sum + Row{times(x, y)};
  }
  return sum;
}

Row Rows::comparison(const Expr& value) {
  if (is_float(value->args[0]->type)) throw NotARow{};
  const Expr gap = value->args[1] - value->args[0];
  if (!gap->range.known()) throw NotARow{};
  if (value->op == Op::equal) {
    const Range& range = value->args[0]->range;
    if (range.levels() == 2 && (range | value->args[1]->range).levels() == 2) {
      const auto sign = [&](const Expr& arg) {
        return Row{positive(of(arg) + constant(-0.5 - static_cast<double>(range.least)))};
      };
      const Row a = sign(value->args[0]);
      return constant(0.5) + scaled(product(a, sign(value->args[1])), 0.5);
    }
    const Term at_most = opposite(positive(of(gap)));
    return truth(both(at_most, opposite(positive(scaled(of(gap), -1)))));
  }
  if (const std::optional<std::int64_t> stride = stride_along(gap, stretch_.axis);
      stride == 1 || stride == -1) {
    const Expr start = substitute(gap, stretch_.axis, 0) + stretch_.first * *stride;
    return truth(make("hrange", "0, " + emitter_.scalar(stride == 1 ? 1 - start : start),
                      stride == 1 ? -1 : 1));
  }
  return truth(positive(of(gap)));
}

Row Rows::choice(const Expr& value) {
  const Expr& condition = value->args[0];
  const Term chosen = positive(
      of(condition->range.within(0, 1) ? condition : 1 - apply(Op::equal, {condition, 0})) +
      constant(-0.5));
  const Row a = of(value->args[1]);
  const Row b = of(value->args[2]);
  if (const Range& range = value->range; range.levels() == 2) {
    const double middle = (static_cast<double>(range.least) + static_cast<double>(range.most)) / 2;
    const Operand x = above(chosen.weight > 0 ? a : b, middle);
    const Operand y = above(chosen.weight > 0 ? b : a, middle);
    return constant(middle) + Row{make("hchoose", fmt::format("{}, {}, {}", held(chosen), x, y),
                                       static_cast<double>(range.step) / 2)};
  }
  return b + product(truth(chosen), a + scaled(b, -1));
}

Operand Rows::zeroed_counter(double largest) {
  if (largest > INT32_MAX) throw NotARow{};
  const Type type = emitter_.with.narrowing
                        ? Range::between(0, static_cast<Wide>(largest)).narrowest()
                        : Type::i32;
  Operand counter = emitter_.code.variable('c', bytes_of(type));
  emitter_.code.effect(fmt::format("czero.{} {}", name_of(type), counter));
  return counter;
}

void Rows::add_to(const Operand& counter, const Row& row) {
  if (denominator_of(row) != 1) throw NotARow{};
  for (const Term& term : row) {
    const Operand weight = emitter_.scalar(term.factor * static_cast<std::int64_t>(term.weight));
    emitter_.code.effect(fmt::format("{} {}, {}{}", term.is_counter() ? "cmerge" : "cadd", counter,
                                     held(term), weight == "1" ? "" : ", " + weight));
  }
}

Term Rows::counter(const Row& row) {
  if (row.size() == 1 && row[0].is_counter() && row[0].weight == 1 && row[0].factor == 1)
    return row[0];
  const Term sum{.held = zeroed_counter(largest_in(row)), .largest = largest_in(row)};
  add_to(sum.held, row);
  return sum;
}

Row Rows::bundle(const Expr& reduction) {
  const Expr& count = reduction->args[1];
  if (reduction->joins != Op::add || reduction->order == Order::tree) throw NotARow{};
  if (emitter_.with.crossbar) {
    if (const std::optional<Operand> sums = project_on_crossbar(emitter_, stretch_, reduction))
      return {{.held = *sums, .largest = static_cast<double>(reduction->range.magnitude())}};
  }
  Row sum;
  if (count.integer() && count->value <= 3 &&
      !emitter_.with.encoder) {  // few enough for a majority gate
    for (std::int64_t i = 0; i < count->value; ++i)
      sum = sum + of(substitute(reduction->args[0], kReduced, i));
    return sum;
  }
  for (const Expr& inner : find(reduction->args[0], Op::reduce)) {
    if (inner.uses(stretch_.axis)) of(inner);
  }
  // A trial, which is then undone, shows the weights and how wide the counters must be.
  const Emitter before = emitter_;
  const std::map<Expr, Row> outer = known_;
  auto tried = factors_;
  emitter_.loop(kReduced, count, [&](const Expr&) { sum = of(reduction->args[0]); });
  emitter_ = before;
  factors_.swap(tried);
  const double offset = constant_in(sum);
  sum = sum + constant(-offset);
  if (emitter_.with.encoder && sum.size() == 1 && sum[0].is_bits() && tried.contains(sum[0].held)) {
    if (const auto bundling = bundle_on_encoder(emitter_, stretch_, tried[sum[0].held], count)) {
      known_ = outer;
      const Operand sums = emitter_.code.value('c', "c" + bundling->mnemonic, bundling->operands);
      bundlings_[sums] = *bundling;
      return Row{{sums, sum[0].weight, 1, static_cast<double>(count->range.most)}} +
             scaled(of(count), offset);
    }
  }
  const double scale = denominator_of(sum);
  const double largest = largest_in(sum) * scale * static_cast<double>(count->range.most);
  const Operand counter = zeroed_counter(largest);
  emitter_.for_each_term(reduction, [&](const Expr& term) {
    known_ = outer;
    add_to(counter, scaled(of(term) + constant(-offset), scale));
  });
  known_ = outer;
  return Row{{.held = counter, .weight = 1 / scale, .largest = largest}} +
         scaled(of(count), offset);
}

Term Rows::both(const Term& a, const Term& b) {
  const auto sign = [](const Term& term) { return Term{term.held, std::copysign(1, term.weight)}; };
  if (a.held.empty()) return sign(a.weight > 0 ? b : a);
  if (b.held.empty()) return both(b, a);
  if (a.weight < 0 && b.weight < 0) return make("hor", a.held + ", " + b.held, -1);
  const Operand first = bits(a);
  return make("hand", first + ", " + bits(b));
}

/// Where a few weighted hypervectors and a constant come to more than 0, by plain logic.
Term Rows::decide(Row terms, double offset) {
  const double reach = largest_in(terms);
  if (offset - reach > 0 || offset + reach <= 0) return {.weight = offset - reach > 0 ? 1.0 : -1.0};
  const double weight = std::abs(terms.back().weight);
  const auto weighs_alike = [&](const Term& term) { return std::abs(term.weight) == weight; };
  if (terms.size() == 3 && std::ranges::all_of(terms, weighs_alike) && offset > -weight &&
      offset <= weight) {
    const double flip = terms[0].weight + terms[1].weight + terms[2].weight > 0 ? 1 : -1;
    std::string operands;
    for (const Term& term : scaled(terms, flip))
      operands += (operands.empty() ? "" : ", ") + bits(term);
    return make("hmajority", operands, flip);
  }
  const Term last = terms.back();
  terms.pop_back();
  Term with_it = decide(terms, offset + weight);
  const Term without_it = decide(terms, offset - weight);
  if (with_it.held == without_it.held && with_it.weight == without_it.weight) return with_it;
  return opposite(both(opposite(without_it), opposite(both(last, with_it))));
}

Term Rows::positive(Row row) {
  const auto by_logic = [&](Row terms) {
    const double offset = constant_in(terms);
    terms = terms + constant(-offset);
    return decide(std::move(terms), offset);
  };
  Row small = row;
  std::erase_if(small, [](const Term& term) { return !term.is_bits(); });
  const bool few =
      std::ranges::count_if(small, [](const Term& term) { return !term.held.empty(); }) <= 4;
  if (few && small.size() == row.size()) return by_logic(small);
  // What is too small to outweigh one step of a counter only breaks its ties.
  Term main = *std::ranges::min_element(row, {}, &Term::is_bits);
  if (!few || small.size() + 1 != row.size() || main.factor != 1 ||
      largest_in(small) >= std::abs(main.weight)) {
    main = counter(scaled(row, denominator_of(row)));
    small.clear();
  }
  const Term tie = by_logic(small);
  const std::string ties = ", " + bits(main.weight > 0 ? tie : opposite(tie));
  const double sign = std::copysign(1, main.weight);
  // The encoder thresholds its own counters, and the counter register is dropped if unused.
  const auto own = bundlings_.find(main.held);
  if (own == bundlings_.end()) return make("cthreshold", main.held + ties, sign);
  return make(("h" + own->second.mnemonic).c_str(), own->second.operands + ties, sign);
}

Operand Rows::above(Row row, double level) {
  return bits(positive(std::move(row) + constant(-level)));
}

}  // namespace hdcsim::tensor
