// Working backwards, each tensor that is still wanted becomes a kernel, and takes in those that it
// reads for as long as that repeats no work.
#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "workloads/compiler/plan/plan.hpp"

namespace hdcsim::tensor {
namespace {

constexpr std::size_t kMostTries = 256;

/// Whether a kernel is still small enough to keep its addresses and loads in registers. It may do
/// without that rather than store a tensor that is far larger than its result.
bool is_small(const Tensor& kernel, const Tensor& taken) {
  const std::size_t slack = size_of(taken.domain) >= 8 * size_of(kernel.domain) ? 4 : 1;
  const auto computes = [](const Expr& part) { return part->reads; };
  return kernel.loads().size() <= 12 * slack && find(kernel.body, computes).size() <= 40 * slack;
}

/// The loads of `tensor`, each with the reduction whose axis it uses, if any.
std::vector<std::pair<Expr, Expr>> loads_in_context(const Tensor& kernel, const Tensor& tensor) {
  std::vector<std::pair<Expr, Expr>> found;
  const auto of_it = [&](const Expr& part) { return part->tensor == &tensor; };
  for (const Expr& load : kernel.loads()) {
    if (of_it(load) && !load.uses(kReduced)) found.emplace_back(load, Expr());
  }
  for (const Expr& reduction : find(kernel.body, Op::reduce)) {
    rewrite(reduction->args[0], [&](const Expr& part) {
      if (of_it(part) && part.uses(kReduced)) found.emplace_back(part, reduction);
      return part.uses(kReduced) ? Expr() : part;
    });
  }
  return found;
}

/// How often a kernel works out a part of its body. It lifts one out of the loop along a row.
Wide evaluations(const Tensor& kernel, const Expr& part) {
  const int last = last_axis(kernel.domain);
  return size_of(kernel.domain) / (last < 0 || part.uses(last) ? 1 : kernel.domain[last]);
}

class Fusion {
 public:
  Fusion(const Steps& steps, const Machine& machine) : machine_(machine) {
    for (Tensor* tensor : steps) {
      for (const Expr& load : tensor->loads()) readers_[load->tensor].insert(tensor);
    }
  }

  /// Returns whether the tensor is still wanted.
  bool grow(Tensor& kernel) {
    if (!kernel.kept && kernel.replaced_by == nullptr && readers_[&kernel].empty()) {
      forget(kernel);
      return false;
    }
    if (!kernel.body || kernel.body->op == Op::search) return true;
    // The latest first: by then, all its readers that can join this kernel have.
    std::size_t below = kernel.number;
    for (std::size_t tries = 0; tries < kMostTries; ++tries) {
      Tensor* next = nullptr;
      for (const Expr& load : kernel.loads()) {
        if (load->tensor->number < below &&
            (next == nullptr || load->tensor->number > next->number))
          next = load->tensor;
      }
      if (next == nullptr) break;
      below = next->number;
      if (!can_move(*next, kernel)) continue;
      if (next->body->op == Op::search || next->body->op == Op::random) {  // which stand alone
        if (!only_copies(kernel, *next)) continue;
        take(*next, kernel);
        break;
      }
      if (pays(*next, kernel)) take(*next, kernel);
    }
    return true;
  }

 private:
  void forget(Tensor& tensor) {
    for (const Expr& load : tensor.loads()) readers_[load->tensor].erase(&tensor);
  }

  static bool can_move(const Tensor& tensor, const Tensor& kernel) {
    const auto overwritten = [&](const Expr& load) {
      const Tensor* next = load->tensor->replaced_by;
      return next != nullptr && next->number < kernel.number;
    };
    return tensor.body && !tensor.kept && tensor.replaces == nullptr &&
           tensor.replaced_by == nullptr && tensor.region == kernel.region &&
           std::ranges::none_of(tensor.loads(), overwritten);
  }

  bool only_copies(const Tensor& kernel, const Tensor& tensor) {
    const Store& to = *kernel.store;
    const bool alike = tensor.store->planes == 0
                           ? to.planes == 0 && size_of(kernel.domain) == size_of(tensor.domain)
                           : to.planes == 1 && kernel.domain == tensor.domain;
    return alike && kernel.body == tensor.at(axes_of(tensor.domain)) &&
           kernel.loads().size() == 1 && kernel.colliding_axes() == 0 &&
           readers_[&tensor].size() == 1;
  }

  /// It is much larger than what it reads, so storing it would cost more than working it out again.
  static bool expands(const Tensor& tensor) {
    return !tensor.body->reduces && std::ranges::all_of(tensor.loads(), [&](const Expr& load) {
      return 4 * size_of(load->tensor->store->shape) <= size_of(tensor.domain);
    });
  }

  bool pays(const Tensor& tensor, const Tensor& kernel) {
    const Expr& body = tensor.body;
    // A sign or a scale costs nothing on bits, and little otherwise.
    if (body->op == Op::linear && body->args.size() == 1 && body->args[0]->op == Op::load)
      return true;
    if (readers_[&tensor].size() > 1 && !expands(tensor)) return false;
    Wide count = 0;
    for (const auto& [load, reduction] : loads_in_context(kernel, tensor)) {
      // Segments whose lengths are data are taken to cover the tensor once.
      count += !reduction ? evaluations(kernel, load)
               : reduction->args[1].integer()
                   ? evaluations(kernel, reduction) * reduction->args[1]->value
                   : size_of(tensor.domain);
      if (body->reduces && !holds_reduction(kernel, load)) return false;
    }
    return count <= Wide{size_of(tensor.domain)} * (expands(tensor) ? 4 : 1);
  }

  [[nodiscard]] bool holds_reduction(const Tensor& kernel, const Expr& load) const {
    constexpr std::int64_t kShortRow = 1024;
    const auto plain = [](const Expr& index) { return index->op == Op::axis || index->axes == 0; };
    const auto has_it = [&](const Expr& index) {
      return !find(index, std::bind_front(std::equal_to{}, load)).empty();
    };
    if (load.uses(kReduced) || !std::ranges::all_of(load->args, plain) ||
        std::ranges::any_of(kernel.target, has_it))
      return false;
    // If it is lifted out of the loop along a row, one thread must take that row whole.
    const int last = last_axis(kernel.domain);
    return last < 0 || load.uses(last) || kernel.domain[last] <= kShortRow ||
           evaluations(kernel, load) >= machine_.cores();
  }

  void take(Tensor& tensor, Tensor& kernel) {
    Node placed = *tensor.body;
    if (placed.line == 0) placed.line = tensor.line;
    const Expr body(std::move(placed));
    Tensor grown = kernel;
    grown.replace_loads(
        [&](const Expr& load) { return load->tensor == &tensor; },
        [&](Tensor&, const std::vector<Expr>& indices) { return substitute(body, indices); });
    if (!is_small(grown, tensor)) return;
    forget(kernel);
    kernel = std::move(grown);
    for (const Expr& load : kernel.loads()) readers_[load->tensor].insert(&kernel);
    if (readers_[&tensor].empty()) forget(tensor);
  }

  const Machine& machine_;
  std::map<const Tensor*, std::set<const Tensor*>> readers_;
};

}  // namespace

int last_axis(const Shape& shape) {
  int last = static_cast<int>(shape.size()) - 1;
  while (last >= 0 && shape[last] == 1) --last;
  return last;
}

void fuse(Steps& steps, const Machine& machine) {
  Fusion fusion(steps, machine);
  for (Tensor*& tensor : steps | std::views::reverse) {
    if (!fusion.grow(*tensor)) tensor = nullptr;
  }
  std::erase(steps, nullptr);
}

}  // namespace hdcsim::tensor
