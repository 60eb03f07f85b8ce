#include "workloads/compiler/graph/graph.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include <fmt/core.h>

#include "base/fuzzing.hpp"
#include "isa/limits.hpp"

namespace hdcsim::tensor {
namespace {

constexpr std::size_t kMaxTensors = kFuzzing ? 1000 : 1'000'000;
constexpr std::uint32_t kLargestView = 32;
/// Below so many terms a tree is not worth its latency.
constexpr std::int64_t kLeastTree = 8;

bool gives_floats(Op op) { return op == Op::sqrt || (op >= Op::exp && op <= Op::erf); }

Type common_type(std::span<const View> operands) {
  Type type = Type::i32;
  for (const View& operand : operands) {
    const bool yields = operand.number && is_float(operand.type);
    type = std::max(type, yields ? Type::f32 : operand.type);
  }
  return type;
}

/// The axes of `view` but for `along`, which becomes kReduced.
std::pair<Shape, std::vector<Expr>> without_axis(const View& view, int along) {
  Shape shape = view.shape;
  shape.erase(shape.begin() + along);
  std::vector<Expr> indices = axes_of(shape);
  indices.insert(indices.begin() + along, axis(kReduced, view.shape[along]));
  return {shape, indices};
}

}  // namespace

Tensor& Graph::add(const Shape& shape, const Expr& body) {
  if (tensors.size() == kMaxTensors)
    throw Misuse(fmt::format("a program has at most {} operations", kMaxTensors));
  Tensor& made = tensors.emplace_back(Tensor{
      .number = tensors.size(), .line = line, .region = region, .domain = shape, .body = body});
  if (!body) return made;
  made.type = is_float(body->type) ? body->type : Type::i64;
  made.range = body->range;
  made.target = axes_of(shape);
  return made;
}

Tensor& Graph::contents(Store& store, Type type, const Range& range, Tensor* replaces) {
  Tensor& made = add(store.shape, {});
  made.store = &store;
  made.type = type;
  made.range = range;
  made.replaces = replaces;
  if (replaces != nullptr) replaces->replaced_by = &made;
  return made;
}

View Graph::stored(const View& view) {
  View result = view_of(copy(view), view.type);
  result.truths = view.truths;
  return result;
}

Tensor& Graph::copy(const View& view) {
  const Expr integer = whole(view.element);
  Tensor& made = add(view.shape, integer ? integer : view.element);
  made.store = &stores.emplace_back(Store{view.shape});
  return made;
}

Expr Graph::cut(const Expr& part, const std::vector<Expr>& axes, const Tensor& from) {
  Shape shape;
  std::vector<Expr> used;
  std::vector<Expr> renamed(kReduced + 2);
  for (const Expr& index : axes) {
    if ((part->axes & index->axes) == 0) continue;
    shape.push_back(index->range.most + 1);
    renamed[index->value] = axis(static_cast<int>(used.size()), shape.back());
    used.push_back(index);
  }
  line = part->line != 0 ? part->line : from.line;
  region = from.region;
  Tensor& made = add(shape, substitute(part, renamed));
  made.name = from.name;
  made.store = &stores.emplace_back(Store{.shape = shape, .type = made.type, .range = made.range});
  return made.at(used);
}

View Graph::view_of(Tensor& tensor, Type type) {
  return {tensor.store->shape, type, cast(type, tensor.at(axes_of(tensor.store->shape)))};
}

Expr Graph::whole(const Expr& value) const {
  if (!is_float(value->type)) return value;
  if (!with.narrowing) return {};
  Expr integer;
  if (value->op == Op::cast && !is_float(value->args[0]->type)) integer = value->args[0];
  if (value->op == Op::constant) {
    const auto number = std::bit_cast<double>(value->value);
    if (number == std::trunc(number)) integer = cast(Type::i64, value);
  }
  return integer && integer->range.fits(value->type) ? integer : Expr();
}

Expr Graph::combined(Op op, Type type, std::vector<Expr> args) const {
  std::vector<Expr> integers;
  for (const Expr& arg : args) {
    if (Expr integer = whole(arg)) integers.push_back(integer);
  }
  const bool only_floats = op == Op::div || gives_floats(op);
  if (integers.size() == args.size() && !(is_float(type) && only_floats)) {
    Expr exact = apply(op, integers);
    if (is_comparison(op)) return exact;
    if (is_integer(type) || exact->range.fits(type)) return cast(type, exact);
  }
  // A zero that was held as an integer has lost its sign, and only a division could tell.
  if (op == Op::div && !(args[1]->op == Op::constant && args[1]->value >= 0))
    args[1] = args[1] + real(0, type);
  return apply(op, std::move(args));
}

View Graph::elementwise(Op op, std::vector<View> operands) {
  const std::size_t first = op == Op::where ? 1 : 0;
  if (op == Op::where && is_float(operands[0].type)) {
    const View zero{{}, Type::i32, 0};
    operands = {elementwise(Op::equal, {operands[0], zero}), operands[2], operands[1]};
  }
  Type type = common_type(std::span(operands).subspan(first));
  if (is_float(type) && (op == Op::mod || (op >= Op::bit_and && op <= Op::shr)))
    throw Misuse(fmt::format("'{}' needs integers, not {}", mnemonic(op), name_of(type)));
  if (gives_floats(op)) type = std::max(type, Type::f32);
  Shape shape;
  for (const View& operand : operands) shape = common_shape(shape, operand.shape);
  std::vector<Expr> args;
  for (const View& operand : operands) {
    const Expr element = broadcast(operand, shape).element;
    args.push_back(args.size() < first ? element : cast(type, element));
  }
  const bool logic =
      op >= Op::bit_and && op <= Op::bit_xor && operands[0].truths && operands[1].truths;
  View result{shape, is_comparison(op) ? Type::i32 : type, combined(op, type, args), false,
              is_comparison(op) || logic};
  // Index arithmetic stays a view, so that it reaches the address that it is for.
  const Expr integer = whole(result.element);
  if (integer && !integer->reads && integer->size <= kLargestView) return result;
  // So does a choice by place, which is no choice at all for one who reads a known place.
  const bool by_place = op == Op::where && !args[0]->reads && result.element->size <= kLargestView;
  return by_place ? result : stored(result);
}

View Graph::sign(const View& view) {
  const Expr zero = cast(view.type, 0);
  const Expr above = combined(Op::less, view.type, {zero, view.element});
  const Expr below = combined(Op::less, view.type, {view.element, zero});
  return stored({view.shape, view.type, cast(view.type, above - below)});
}

Expr Graph::joined(Op joins, Order order, Type type, const Expr& term, const Expr& count) const {
  if (const Expr integer = whole(term)) {
    Expr exact = reduce(joins, order, integer, count);
    if (joins == Op::search) return exact;
    // Then so does every partial sum, whatever the order.
    if (is_integer(type) || exact->range.fits(type)) return cast(type, exact);
  }
  return reduce(joins, order, term, count);
}

View Graph::reduced(Op joins, const View& view, std::int64_t along) {
  const int number = view.axis_number(along);
  const std::int64_t count = view.shape[number];
  if (count == 0 && joins != Op::add && joins != Op::mul)
    throw Misuse(fmt::format("axis {} of {} has no elements", along, to_string(view.shape)));
  const auto [shape, indices] = without_axis(view, number);
  const Order order =
      number == view.rank() - 1 && count >= kLeastTree ? Order::tree : Order::serial;
  return stored({shape, joins == Op::search ? Type::i32 : view.type,
                 joined(joins, order, view.type, substitute(view.element, indices), count)});
}

View Graph::product(const View& a, const View& b) {
  if (a.rank() == 0 || b.rank() == 0 || a.shape.back() != b.shape[std::max(b.rank() - 2, 0)]) {
    throw Misuse(fmt::format("shapes do not fit: {} @ {}", to_string(a.shape), to_string(b.shape)));
  }
  // Both become ... x m x k x n, where a vector has no m or no n.
  const View x = b.rank() == 1 ? a : indexed(a, {Ellipsis{}, NewAxis{}});
  const View y =
      a.rank() == 1 || b.rank() == 1 ? b : indexed(b, {Ellipsis{}, NewAxis{}, Slice{}, Slice{}});
  const Type type = common_type(std::vector{a, b});
  View both{common_shape(x.shape, y.shape)};
  const auto [shape, indices] = without_axis(both, both.rank() - (b.rank() == 1 ? 1 : 2));
  const auto factor = [&, &at = indices](const View& side) {
    return substitute(cast(type, broadcast(side, both.shape).element), at);
  };
  const Expr p = whole(factor(x));
  const Expr q = whole(factor(y));
  if (p && q) {
    const Expr exact = reduce(Op::add, Order::fused, p * q, a.shape.back());
    if (is_integer(type) || exact->range.fits(type))
      return stored({shape, type, cast(type, exact)});
  }
  return stored(
      {shape, type, reduce(Op::add, Order::fused, factor(x) * factor(y), a.shape.back())});
}

View Graph::segment_sums(const View& rows, const View& first, const View& count) {
  if (is_float(first.type) || is_float(count.type)) throw Misuse("a segment is given by integers");
  const std::int64_t all = rows.shape[rows.axis_number(0)];
  const Shape segments = common_shape(first.shape, count.shape);
  Expr length = minimum(apply(Op::max, {broadcast(count, segments).element, 0}), all + 1);
  Shape shape = segments;
  shape.insert(shape.end(), rows.shape.begin() + 1, rows.shape.end());
  if (all == 0) return broadcast({{}, rows.type, cast(rows.type, 0)}, shape);
  std::vector<Expr> indices = axes_of(broadcast({{}, Type::i32, 0}, shape).shape);
  indices.erase(indices.begin(), indices.begin() + std::ssize(segments));
  // Checking a segment's ends, and not each row, leaves its addresses plain sums.
  Expr start = apply(Op::where, {less(0, length), broadcast(first, segments).element, 0});
  if (length.integer() > all)
    throw Misuse(fmt::format("a segment is longer than the {} rows", all));
  start = checked(start, all - std::max<std::int64_t>(length.integer().value_or(1), 1) + 1);
  if (!length.integer())
    length = apply(Op::max, {minimum(length, checked(start + length, all + 1) - start), 0});
  indices.insert(indices.begin(), start + axis(kReduced, length->range.most));
  return stored(
      {shape, rows.type,
       joined(Op::add, Order::serial, rows.type, substitute(rows.element, indices), length)});
}

View Graph::random_signs(const Shape& shape, std::int64_t seed, std::int64_t stream,
                         std::int64_t chance) {
  if (shape.empty() || shape.size() > kMaxAxes || shape.back() > kMaxDimension)
    throw Misuse(fmt::format("random rows have a length, which is at most {}", kMaxDimension));
  static_cast<void>(size_of(shape));
  const std::vector<Expr> axes = axes_of(shape);
  const Expr row = position_of(axes, {shape.begin(), shape.end() - 1});
  Tensor& made = copy({shape, Type::i32,
                       Expr(Node{.op = Op::random,
                                 .args = {seed, row + stream, axes.back(), chance},
                                 .range = {-1, 1, 2}})});
  *made.store = {.shape = shape, .type = Type::i8, .planes = 1, .range = made.range};
  return view_of(made, Type::i32);
}

void Graph::require(const View& condition) {
  const View broken = elementwise(Op::equal, {condition, {{}, Type::i32, 0}});
  if (broken.element.integer() == 0) return;
  copy({broken.shape, Type::i32, checked(broken.element * 2, 2)}).kept = true;
}

void Graph::call(const Call& kernel) {
  Tensor& made = add({}, {});
  made.call = kernel;
  made.kept = true;
}

View Graph::bounded(const View& view) {
  return view.element->size <= 2 * kLargestView ? view : stored(view);
}

Tensor& Graph::updated(Tensor& old, Type type, const std::vector<Subscript>& place,
                       const View& value, bool adds) {
  Store& store = *old.store;
  const View before = indexed({store.shape, type, old.at(axes_of(store.shape))}, place);
  if (size_of(before.shape) == 0) {
    static_cast<void>(broadcast(value, before.shape));
    return old;
  }
  Tensor& made = add(before.shape, cast(type, broadcast(value, before.shape).element));
  made.target = before.element->args;
  made.store = &store;
  made.replaces = &old;
  made.kept = !store.buffer.empty();
  old.replaced_by = &made;

  made.accumulates = adds && made.colliding_axes() != 0;
  if (adds && !made.accumulates)
    made.body = combined(Op::add, type, {cast(type, before.element), made.body});
  const bool whole_store =
      !adds && made.domain == store.shape && made.target == axes_of(store.shape);
  const Expr integer = is_float(old.type) ? Expr() : whole(made.body);
  made.range = whole_store && integer ? integer->range
               : integer              ? old.range | integer->range
                                      : Range{};
  if (made.accumulates && integer) {
    Wide hits = 1;
    for (const Expr& index : axes_of(made.domain))
      hits *= (made.colliding_axes() & index->axes) != 0 ? index->range.most + 1 : 1;
    made.range = old.range + integer->range.summed(Range::between(0, hits));
  }
  const Type holds = store.buffer.empty() ? type : store.type;
  made.type = integer && (is_integer(holds) || made.range.fits(holds)) ? Type::i64 : holds;
  if (is_integer(made.type)) made.body = integer;
  if (is_integer(holds) && !made.range.fits(holds)) made.range = Range::of(holds);
  if (store.planes > 0) {
    if (adds || made.domain.empty() || made.target.back() != axes_of(made.domain).back() ||
        made.domain.back() != store.shape.back()) {
      throw Misuse("a packed buffer takes whole rows, with '='");
    }
    const Range& range = made.body->range;
    if (!range.within(-1, 1) || range.has(0)) made.body = less(0, made.body) * 2 - 1;
    made.range = store.range;
  }
  return made;
}

}  // namespace hdcsim::tensor
