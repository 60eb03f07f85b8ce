// An argmax, as the hardware's search of binary hypervectors or as two plain reductions.
#include <algorithm>

#include "workloads/compiler/plan/plan.hpp"

namespace hdcsim::tensor {
namespace {

bool is_binary_row(const Expr& part) {
  if (part->args.empty()) return false;
  const Store& store = *part->tensor->store;
  const auto along = [](const Expr& index) { return index.uses(kReduced); };
  return store.planes == 1 && part->args.back() == axis(kReduced, store.shape.back()) &&
         std::ranges::count_if(part->args, along) == 1;
}

bool is_elementwise(const Tensor& tensor) {
  return tensor.body && !tensor.body->reduces && tensor.replaces == nullptr &&
         tensor.domain == tensor.store->shape && tensor.target == axes_of(tensor.domain);
}

/// Whether a term of two bits has one value where they agree, and a lower one where they differ.
bool rewards_agreement(const Expr& term, const Expr& a, const Expr& b) {
  const auto at = [&](std::int64_t x, std::int64_t y) {
    const auto level = [](const Expr& load, std::int64_t bit) {
      const Range& range = load->tensor->store->range;
      return static_cast<std::int64_t>(range.least + bit * range.step);
    };
    return replace(replace(term, a, level(a, x)), b, level(b, y)).integer();
  };
  return at(0, 1) && at(0, 1) == at(1, 0) && at(0, 0) == at(1, 1) && at(0, 0) > at(0, 1);
}

/// argmax over c of how far a query agrees with table[c], if that is what it is.
Expr search_for(const Expr& argmax) {
  constexpr int kCandidate = kReduced + 1;
  const Expr& scores = argmax->args[0];
  if (scores->op != Op::load || !scores->tensor->body || scores->tensor->replaces != nullptr)
    return {};
  const Expr& dot = scores->tensor->body;
  if (dot->op != Op::reduce || dot->joins != Op::add || dot->args[0]->reduces) return {};
  Expr term = dot->args[0];
  std::vector<Expr> rows = find(term, Op::load);
  while (rows.size() == 1 && is_elementwise(*rows[0]->tensor)) {
    term = replace(term, rows[0], substitute(rows[0]->tensor->body, rows[0]->args));
    rows = find(term, Op::load);
  }
  if (rows.size() != 2 || !std::ranges::all_of(rows, is_binary_row) ||
      !rewards_agreement(term, rows[0], rows[1]))
    return {};
  const Expr candidate = axis(kCandidate, argmax->args[1]->value);
  std::vector<Expr> indices = scores->args;
  for (Expr& index : indices) index = substitute(index, kReduced, candidate);
  Expr query = substitute(rows[0], indices);
  Expr table = substitute(rows[1], indices);
  if (query.uses(kCandidate)) std::swap(query, table);
  if (query.uses(kCandidate) || dot->args[1] != table->tensor->store->shape.back() ||
      stride_along(position_of(table), kCandidate) != table->tensor->store->padded().back())
    return {};
  return Expr(Node{.op = Op::search,
                   .args = {query, substitute(table, kCandidate, 0)},
                   .value = argmax->args[1]->value,
                   .range = argmax->range});
}

bool search_pays(std::int64_t queries, std::int64_t candidates, const Optimisations& with,
                 const Machine& machine) {
  constexpr std::int64_t kFew = 32;
  if (!with.hypervectors || candidates > 1 << 24) return false;
  if (with.associative_memory) return true;
  // The tile unit loads each candidate once for a block of queries.
  if (with.tiles && machine.has_tiles(Type::b1) && queries >= kFew && candidates > kFew)
    return false;
  return queries >= machine.cores() || candidates <= kFew;
}

bool reads(const Tensor& reader, const Tensor* tensor) {
  return std::ranges::any_of(reader.loads(),
                             [&](const Expr& load) { return load->tensor == tensor; });
}

/// Whether a search has one result for each row of its queries, and those are written in one go.
bool follows_rows(const Tensor& search) {
  const Expr& query = search.body->args[0];
  const Tensor& rows = *query->tensor;
  Shape shape = search.domain;
  shape.push_back(rows.store->shape.back());
  std::vector<Expr> indices = axes_of(search.domain);
  indices.push_back(query->args.back());
  return rows.body && rows.region == search.region && rows.domain == shape &&
         rows.store->shape == shape && rows.target == axes_of(shape) && query->args == indices &&
         search.body->args[1]->tensor != &rows && !search.accumulates &&
         search.colliding_axes() == 0;
}

}  // namespace

void join_searches(Steps& steps) {
  for (auto search = steps.begin(); search != steps.end(); ++search) {
    const Expr& body = (*search)->body;
    if (!body || body->op != Op::search || !follows_rows(**search)) continue;
    Tensor* rows = body->args[0]->tensor;
    const auto made = std::find(steps.begin(), search, rows);
    const auto wants_them = [&](const Tensor* step) {
      return step != *search && reads(*step, rows);
    };
    const auto in_the_way = [&](const Tensor* step) {
      return step->call || wants_them(step) || reads(*rows, step->replaces);
    };
    if (std::any_of(made + 1, search + 1, in_the_way)) continue;
    rows->searched_by = *search;
    rows->only_searched = !rows->kept && rows->replaced_by == nullptr &&
                          std::none_of(search, steps.end(), wants_them);
    std::rotate(made, made + 1, search);
  }
}

void choose_searches(const Steps& steps, const Optimisations& with, const Machine& machine) {
  for (Tensor* tensor : steps) {
    const Expr argmax = tensor->body;
    if (!argmax || argmax->op != Op::reduce || argmax->joins != Op::search) continue;
    const Expr& term = argmax->args[0];
    const std::int64_t count = argmax->args[1]->value;
    const Expr search = search_for(argmax);
    if (search && search_pays(size_of(tensor->domain), count, with, machine)) {
      tensor->body = search;
      continue;
    }
    // A NaN may be the greatest and equal nothing.
    const Expr is_best = apply(Op::equal, {term, reduce(Op::max, argmax->order, term, count)});
    tensor->body = reduce(Op::min, argmax->order,
                          apply(Op::where, {is_best, axis(kReduced, count), count - 1}), count);
  }
}

}  // namespace hdcsim::tensor
