// Which tensors are kept, in what format, and where.
#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "workloads/compiler/plan/plan.hpp"

namespace hdcsim::tensor {
namespace {

/// Whether the last index runs along a whole row, turned or not.
bool along_row(const std::vector<Expr>& indices, const Store& store, bool may_turn) {
  if (indices.empty()) return false;
  const Expr& index = indices.back();
  const bool turned = may_turn && index->op == Op::mod && index->args[1] == store.shape.back();
  return turned || (index->op == Op::axis && index->range.most + 1 == store.shape.back());
}

bool writes_rows(const Tensor& tensor) {
  if (tensor.body && tensor.body->joins == Op::search) return false;  // it makes one at a time
  return !tensor.body || (!tensor.accumulates && along_row(tensor.target, *tensor.store, false) &&
                          tensor.target.back() == axes_of(tensor.domain).back());
}

/// Whether `tensor` must not see the writes to the store that `load` reads.
bool reads_too_late(const Tensor& tensor, const Expr& load, const std::set<const Tensor*>& gone) {
  if (gone.contains(load->tensor)) return true;
  return load->tensor == tensor.replaces &&
         (load->args != tensor.target || tensor.colliding_axes() != 0);
}

/// Marks the stores that an address, a count or a check depends on.
void mark_steering(const Steps& steps) {
  const auto mark = [](const Expr& value) {
    for (const Expr& load : find(value, Op::load)) load->tensor->store->scratch = 1;
  };
  for (const Tensor* tensor : steps | std::views::reverse) {
    if (!tensor->body) continue;
    if (tensor->store->scratch == 1) mark(tensor->body);
    std::ranges::for_each(tensor->target, mark);
    for (const Expr& part : find(tensor->body, [](const Expr& any) { return any->reads; })) {
      if (part->op == Op::load || part->op == Op::checked) std::ranges::for_each(part->args, mark);
      if (part->op == Op::reduce) mark(part->args[1]);
    }
  }
}

}  // namespace

Steps needed_tensors(Graph& graph) {
  std::vector<bool> needed(graph.tensors.size());
  Steps steps;
  for (Tensor& tensor : graph.tensors | std::views::reverse) {
    if (!tensor.kept && !needed[tensor.number]) continue;
    steps.push_back(&tensor);
    if (tensor.replaces != nullptr) needed[tensor.replaces->number] = true;
    for (const Expr& load : tensor.loads()) needed[load->tensor->number] = true;
  }
  std::ranges::reverse(steps);
  return steps;
}

void choose_formats(const Steps& steps, const Optimisations& with) {
  struct Use {
    std::optional<Range> range;
    Type floats = Type::none;
    bool by_rows = true;
    bool accumulated = false;
  };
  std::map<Store*, Use> uses;
  for (const Tensor* tensor : steps) {
    if (tensor->call) continue;
    Use& use = uses[tensor->store];
    use.range = use.range ? *use.range | tensor->range : tensor->range;
    if (is_float(tensor->type)) use.floats = tensor->type;
    use.by_rows = use.by_rows && writes_rows(*tensor);
    use.accumulated = use.accumulated || tensor->accumulates;
    for (const Expr& load : tensor->loads()) {
      Store* read = load->tensor->store;
      if (!along_row(load->args, *read, true)) uses[read].by_rows = false;
    }
  }
  for (auto& [store, use] : uses) {
    if (store->type != Type::none) continue;
    store->range = *use.range;
    store->narrow(use.by_rows && with.narrowing && with.hypervectors && use.floats == Type::none);
    // The narrowest atomic has 32 bits.
    if (use.accumulated || !with.narrowing) store->type = std::max(store->type, Type::i32);
    if (use.floats != Type::none) store->type = use.floats;
  }
}

void keep_old_values(Steps& steps, Graph& graph) {
  std::set<const Tensor*> gone;
  std::map<const Tensor*, Tensor*> copies;
  for (Tensor* tensor : steps) {
    const auto from_copy = [&](Tensor& old, const std::vector<Expr>& indices) {
      Tensor*& copy = copies[&old];
      if (copy == nullptr) {
        graph.line = old.replaced_by->line;
        graph.region = old.replaced_by->region;
        copy = &graph.copy({old.store->shape, old.type, old.at(axes_of(old.store->shape))});
        copy->name = old.name;
        *copy->store = *old.store;
        copy->store->buffer.clear();
      }
      return copy->at(indices);
    };
    const auto late = [&](const Expr& load) { return reads_too_late(*tensor, load, gone); };
    if (std::ranges::any_of(tensor->loads(), late)) tensor->replace_loads(late, from_copy);
    gone.insert(tensor->replaces);
  }
  Steps all;
  for (Tensor* tensor : steps) {
    if (copies.contains(tensor->replaces)) all.push_back(copies.at(tensor->replaces));
    all.push_back(tensor);
  }
  steps = std::move(all);
}

std::array<std::uint64_t, 2> place_stores(const Steps& steps, const Optimisations& with) {
  mark_steering(steps);
  std::map<Store*, std::size_t> last_use;
  for (std::size_t step = 0; step < steps.size(); ++step) {
    last_use[steps[step]->store] = step;
    const std::size_t end = step + (steps[step]->searched_by != nullptr ? 1 : 0);
    for (const Expr& load : steps[step]->loads()) last_use[load->tensor->store] = end;
  }
  std::array<std::uint64_t, 2> ends{};
  std::array<std::multimap<std::uint64_t, std::uint64_t>, 2> gaps;  // the offsets for each size
  std::multimap<std::size_t, std::pair<Store*, std::uint64_t>> leaving;  // with sizes, by last use
  for (std::size_t step = 0; step < steps.size(); ++step) {
    Store* store = steps[step]->store;
    if (steps[step]->body && steps[step]->replaces == nullptr) {
      auto& free = gaps.at(store->scratch);
      std::uint64_t& end = ends.at(store->scratch);
      const std::int64_t line = store->bytes() > 128 ? 256 : 64;
      std::uint64_t size = divup(store->bytes(), line) * line;
      if (const auto gap = free.lower_bound(size); gap != free.end()) {
        std::tie(size, store->offset) = *gap;
        free.erase(gap);
      } else {
        store->offset = divup(end, line) * line;
        end = store->offset + size;
      }
      if (with.reuse) leaving.insert({last_use.at(store), {store, size}});
    }
    while (!leaving.empty() && leaving.begin()->first == step) {
      const auto [gone, size] = leaving.extract(leaving.begin()).mapped();
      gaps.at(gone->scratch).emplace(size, gone->offset);
    }
  }
  return ends;
}

}  // namespace hdcsim::tensor
