#include "workloads/compiler/emit/hypervectors.hpp"

#include <cmath>

#include <fmt/core.h>

#include "isa/limits.hpp"
#include "workloads/compiler/emit/rows.hpp"

namespace hdcsim::tensor {
namespace {

/// On shorter rows of plain integers, vector code is as fast.
constexpr std::int64_t kLongRow = kMaxVectorLength;

/// Runs `write` in a block of its own, and undoes it if it finds something that is not a row.
bool attempt(Emitter& emitter, const Stretch& stretch, const std::function<void(Rows&)>& write) {
  if (stretch.count->range.most > kMaxDimension) return false;
  const Emitter before = emitter;
  try {
    emitter.loop(step_axis, 1, [&](const Expr&) {
      Rows rows(emitter, stretch);
      write(rows);
    });
    return true;
  } catch (const NotARow&) {
    emitter = before;
    return false;
  }
}

void store_row(Emitter& emitter, Rows& rows, int axis, const Expr& place, const Expr& value,
               bool atomic) {
  const Store& store = *place->tensor->store;
  const Row row = rows.of(value);
  for (int plane = 0; plane < store.planes; ++plane) {
    const double level = static_cast<double>(store.range.least) +
                         (plane + 0.5) * static_cast<double>(store.range.step);
    const Operand bits = rows.above(row, level);
    emitter.code.effect(fmt::format("hstore {}, {}", emitter.address(place, plane), bits));
  }
  if (store.planes > 0) return;
  // A counter's store clamps, where an integer's wraps.
  if (store.type > Type::i32 || is_unsigned(store.type) || !value->range.fits(store.type) ||
      stride_along(place->args[0], axis) != 1)
    throw NotARow{};
  const Operand sums = rows.counter(row).held;
  emitter.code.effect(fmt::format("{}.{} {}, {}", atomic ? "catom.add" : "cstore",
                                  name_of(store.type), emitter.address(place), sums));
}

/// Bundles one reduction in a counter, and leaves the rest to vector code.
void store_from_counter(Emitter& emitter, Rows& rows, const Stretch& stretch, const Expr& place,
                        const Expr& value, const Expr& reduction, bool atomic) {
  const Row row = rows.of(reduction);
  const auto denominator = static_cast<std::int64_t>(denominator_of(row));
  const Operand sums = rows.counter(scaled(row, denominator_of(row))).held;
  const Range range = reduction->range * Range{denominator, denominator, 0};
  const Expr given(Node{.op = Op::given, .range = range, .axes = 1U << stretch.axis});
  const Expr rest = replace(value, reduction, given / denominator);
  const Type type = std::min(range.narrowest(), Type::i32);
  const std::int64_t width = std::min(Emitter::width_for(rest), Emitter::width_for(place));
  emitter.along(stretch.axis, stretch.first, stretch.count, width, [&](const Expr& done) {
    emitter.give(given,
                 emitter.code.value('v', fmt::format("cget.{}", name_of(type)),
                                    sums + ", " + emitter.scalar(done)),
                 type);
    emitter.store(place, rest, atomic);
  });
}

void search_for(Emitter& emitter, const Operand& nearest, const Operand& query,
                const Expr& search) {
  const Expr& table = search->args[1];
  emitter.code.effect(fmt::format("hsearch {}, _, {}, {}, {}", nearest, query,
                                  emitter.address(table), search->value));
  if (!emitter.with.associative_memory) return;
  load_early(emitter, substitute(table, kReduced, 0), "hclasses", std::to_string(search->value),
             table->tensor->store->shape.back());
}

}  // namespace

bool search_row(Emitter& emitter, const Stretch& stretch, const Tensor& tensor, const Expr& value) {
  const Expr search = flattened(tensor.searched_by->body);
  return attempt(emitter, stretch, [&](Rows& rows) {
    const Range& range = tensor.store->range;
    const Operand query = rows.above(
        rows.of(value), static_cast<double>(range.least) + static_cast<double>(range.step) / 2);
    if (!tensor.only_searched)
      emitter.code.effect(fmt::format("hstore {}, {}", emitter.address(place_of(tensor)), query));
    emitter.code.line = tensor.searched_by->line;
    emitter.bind(kReduced, 0, "0");
    const Operand nearest = emitter.code.variable('r');
    search_for(emitter, nearest, query, search);
    emitter.store(place_of(*tensor.searched_by), emitter.bind(nearest_axis, search->value, nearest),
                  false);
    emitter.uses_units = true;
  });
}

bool store_hypervectors(Emitter& emitter, const Stretch& stretch, const Expr& place,
                        const Expr& value, bool atomic) {
  const bool projects = emitter.with.crossbar && value->reduces;
  const bool has_bits = uses_bits(value) || reads_bits(place) || projects;
  if (value->op != Op::random && !(emitter.with.hypervectors && has_bits)) return false;
  if (attempt(emitter, stretch,
              [&](Rows& rows) { store_row(emitter, rows, stretch.axis, place, value, atomic); }))
    return true;
  for (const Expr& reduction : find(value, Op::reduce)) {
    const auto bridge = [&](Rows& rows) {
      store_from_counter(emitter, rows, stretch, place, value, reduction, atomic);
    };
    if (reduction.uses(stretch.axis) && (uses_bits(reduction) || projects) &&
        attempt(emitter, stretch, bridge))
      return true;
  }
  return false;
}

std::optional<Operand> dot_hypervectors(Emitter& emitter, const Expr& reduction) {
  const Expr& term = reduction->args[0];
  const Expr& count = reduction->args[1];
  const bool product = term->op == Op::mul;
  if (!emitter.with.hypervectors || reduction->joins != Op::add || !count.integer() ||
      !reduction->range.fits(Type::f64) ||
      (!uses_bits(term) && !(product && count->value >= kLongRow)))
    return std::nullopt;
  Code& code = emitter.code;
  const Operand total = code.variable('r');
  const auto write = [&](Rows& rows) {
    const Row a = rows.of(product ? term->args[0] : term);
    const Row b = rows.of(product ? term->args[1] : 1);
    const double denominator = denominator_of(a) * denominator_of(b);
    Operand sum = "0";
    for (const Term& p : a) {
      for (const Term& q : b) {
        const Term& x = q.is_counter() ? q : p;
        const Term& y = q.is_counter() ? p : q;
        const Operand first = rows.held(x);
        const Operand dot = code.value('r',
                                       y.is_counter()   ? "cdot.counters"
                                       : x.is_counter() ? "cdot"
                                                        : "hdot",
                                       first + ", " + rows.held(y));
        const Operand weight = emitter.scalar(
            x.factor * y.factor * static_cast<std::int64_t>(x.weight * y.weight * denominator));
        sum = sum == "0" && weight == "1"
                  ? dot
                  : code.value('r', "fma", fmt::format("{}, {}, {}", dot, weight, sum));
      }
    }
    code.effect(fmt::format("shr {}, {}, {}", total, sum, std::ilogb(denominator)));
  };
  return attempt(emitter, {kReduced, 0, count}, write) ? std::optional(total) : std::nullopt;
}

Operand search_hypervectors(Emitter& emitter, const Expr& search) {
  const Operand nearest = emitter.code.variable('r');
  attempt(emitter, {kReduced, 0, search->args[0]->tensor->store->shape.back()}, [&](Rows&) {
    search_for(emitter, nearest, emitter.code.value('h', "hload", emitter.address(search->args[0])),
               search);
  });
  return nearest;
}

}  // namespace hdcsim::tensor
