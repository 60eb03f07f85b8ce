// Products that suit a crossbar.
#include "workloads/compiler/plan/plan.hpp"

namespace hdcsim::tensor {

Expr element_of(const Expr& access) {
  return access->op == Op::load ? position_of(access) : access->args[0] + access->value;
}

bool is_stream(const Expr& access) {
  if (access->op != Op::load && access->op != Op::read) return false;
  const Store& store = *access->tensor->store;
  return store.planes == 0 && store.type <= Type::i32 && !access->reduces &&
         stride_along(element_of(access), kReduced) == 1;
}

std::optional<Projection> projection_in(const Expr& reduction, int columns, std::int64_t width,
                                        const std::string& region) {
  constexpr std::int64_t kFew = 8;
  if (reduction->op != Op::reduce || reduction->joins != Op::add || is_float(reduction->type) ||
      !reduction->range.fits(Type::i32) || reduction->args[1].integer() < kFew || width < kFew ||
      reduction->args[0]->op != Op::mul)
    return std::nullopt;
  Projection found{reduction->args[0]->args[0], reduction->args[0]->args[1]};
  if (found.input.uses(columns)) std::swap(found.input, found.weights);
  const auto& [input, weights, by_columns] = found;
  if (!is_stream(input) || input.uses(columns) || !input->range.within(-UINT16_MAX, UINT16_MAX) ||
      (weights->op != Op::load && weights->op != Op::read))
    return std::nullopt;
  // Weights that this region makes would have to be written for each use.
  if (weights->tensor->body && weights->tensor->region == region) return std::nullopt;

  const Store& store = *weights->tensor->store;
  const Expr position = element_of(weights);
  const std::optional<std::int64_t> first =
      substitute(substitute(position, columns, 0), kReduced, 0).integer();
  const std::optional<std::int64_t> across = stride_along(position, columns);
  const std::optional<std::int64_t> down = stride_along(position, kReduced);
  if (!first) return std::nullopt;
  if (store.planes > 0) {
    const bool rows = across == 1 && down == divup(width, 64) * 64 && *first % 64 == 0;
    return store.is_bipolar() && rows ? std::optional(found) : std::nullopt;
  }
  found.by_columns = down == 1 && across == reduction->args[1].integer();
  const bool dense = by_columns || (across == 1 && down == width);
  return dense && store.type <= Type::i16 ? std::optional(found) : std::nullopt;
}

}  // namespace hdcsim::tensor
