#include "workloads/compiler/emit/stationary.hpp"

#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include "isa/limits.hpp"
#include "workloads/compiler/plan/plan.hpp"

namespace hdcsim::tensor {
namespace {

std::int64_t rows_in(const Store& store) { return size_of(store.shape) / store.shape.back(); }

/// Which row of its table a factor is, if it is a whole one.
Expr row_of(const Factor& factor, const Stretch& stretch) {
  const Store& store = *factor.read->tensor->store;
  const std::int64_t width = store.padded().back();
  const Expr start = substitute(element_of(factor.read), stretch.axis, 0);
  const Expr row = start / width;
  const bool whole = store.planes == 1 && stretch.count == store.shape.back() &&
                     rows_in(store) <= kMaxRows && row * width == start;
  if (!whole) return {};
  // The encoder makes the same check.
  return row->op == Op::checked && row->value == rows_in(store) ? row->args[0] : row;
}

Expr from_start(const Expr& read, std::int64_t element) {
  Node first = *read;
  first.args = {0};
  first.value = element;
  return Expr(std::move(first));
}

Operand name_table(Emitter& emitter, const Expr& first, const std::string& mnemonic,
                   const std::string& sizes, const Stretch& stretch) {
  load_early(emitter, first, mnemonic + " r1,", sizes, stretch.count->value);
  return emitter.code.value('r', mnemonic, emitter.address(first) + ", " + sizes);
}

Operand name_items(Emitter& emitter, const Expr& read, const Stretch& stretch) {
  const Tensor& table = *read->tensor;
  const std::int64_t rows = rows_in(*table.store);
  // Rows that the program drew from a seed can be drawn again.
  const Expr& body = table.body;
  if (emitter.with.generator && body && body->op == Op::random && body->args[3] == -1 &&
      table.domain == table.store->shape && table.target == axes_of(table.domain)) {
    const Expr stream = substitute(body->args[1], std::vector<Expr>(table.domain.size(), 0));
    return emitter.code.value('r', "hitems.random",
                              fmt::format("{}, {}, {}", body->args[0]->value, stream->value, rows));
  }
  return name_table(emitter, from_start(read, 0), "hitems", std::to_string(rows), stretch);
}

std::string bits_of_magnitude(const Expr& value) {
  const auto largest = static_cast<std::uint64_t>(value->range.magnitude());
  return std::to_string(std::bit_width(largest | 1));
}

}  // namespace

void load_early(Emitter& emitter, const Expr& first, const std::string& mnemonic,
                const std::string& sizes, std::int64_t dimension) {
  const Store& store = *first->tensor->store;
  const std::optional<std::int64_t> element = element_of(first).integer();
  if (!element) return;
  emitter.early_loads.emplace(
      first->tensor,
      fmt::format("    hdim {}\n    {} [{} + {}], {}\n", dimension, mnemonic, symbol_of(store),
                  store.offset + *element * store.element_bits() / 8, sizes));
}

std::optional<Bundling> bundle_on_encoder(Emitter& emitter, const Stretch& stretch,
                                          std::vector<Factor> factors, const Expr& count) {
  constexpr std::size_t kLongestGram = 64;
  const auto unusable = [&](const Factor& one) {
    return !one.turn.integer() || !row_of(one, stretch);
  };
  if (count->range.most >= kMaxRows || factors.size() > kLongestGram ||
      std::ranges::any_of(factors, unusable))
    return std::nullopt;
  // The oldest item of an n-gram comes first, and the key of a pair last.
  std::ranges::sort(factors, std::greater{}, [&](const Factor& one) {
    return std::pair(one.turn->value, row_of(one, stretch)->reads);
  });
  const Expr symbol = row_of(factors[0], stretch);
  if (!is_stream(symbol) || symbol->tensor->store == emitter.changing) return std::nullopt;

  bool grams = true;
  for (std::int64_t n = 0; n < std::ssize(factors) && grams; ++n) {
    const Expr next = row_of(factors[n], stretch);
    grams = factors[n].read->tensor == factors[0].read->tensor &&
            factors[n].turn == std::ssize(factors) - 1 - n && is_stream(next) &&
            next->tensor == symbol->tensor && element_of(next) == element_of(symbol) + n;
  }
  const Expr term = axis(kReduced, count->range.most);
  const bool pairs = factors.size() == 2 && factors[0].turn == 0 &&
                     row_of(factors[1], stretch) == term % rows_in(*factors[1].read->tensor->store);
  if (!grams && !pairs) return std::nullopt;

  emitter.uses_units = true;
  const std::string symbols = emitter.address(substitute(symbol, kReduced, 0));
  const Operand terms = emitter.scalar(count);
  const Operand items = name_items(emitter, factors[0].read, stretch);
  return Bundling{
      fmt::format("{}.{}", grams ? "grams" : "pairs", name_of(symbol->tensor->store->type)),
      fmt::format(
          "{}, {}, {}, {}", symbols, terms, items,
          grams ? std::to_string(factors.size()) : name_items(emitter, factors[1].read, stretch))};
}

std::optional<Operand> project_on_crossbar(Emitter& emitter, const Stretch& stretch,
                                           const Expr& reduction) {
  const std::optional<Projection> found =
      projection_in(reduction, stretch.axis, stretch.count->value, emitter.region);
  if (!found || found->input->tensor->store == emitter.changing ||
      reduction->args[1]->value > kMaxRows)
    return std::nullopt;
  const auto& [input, weights, by_columns] = *found;
  const Store& store = *weights->tensor->store;
  const Expr first = substitute(substitute(element_of(weights), stretch.axis, 0), kReduced, 0);
  emitter.uses_units = true;
  const Operand matrix = name_table(
      emitter, from_start(weights, first->value),
      fmt::format("xweights{}.{}", by_columns ? ".columns" : "",
                  name_of(store.planes > 0 ? Type::b1 : store.type)),
      fmt::format("{}, {}", reduction->args[1]->value, bits_of_magnitude(weights)), stretch);
  return emitter.code.value(
      'c', fmt::format("xproject.{}", name_of(input->tensor->store->type)),
      fmt::format("{}, {}, {}", emitter.address(substitute(input, kReduced, 0)), matrix,
                  bits_of_magnitude(input)));
}

}  // namespace hdcsim::tensor
