// What one kernel can hold. A kernel is a matrix product with an epilogue, or a nest of loops.
#include <algorithm>
#include <bit>

#include "workloads/compiler/plan/plan.hpp"

namespace hdcsim::tensor {
namespace {

constexpr int kPart = kReduced + 1;
/// With fewer elements a vector, or a side of a tile, is not worth its latency.
constexpr std::int64_t kFewLanes = 8;

/// Without the casts that widen it.
Expr bare(Expr factor) {
  while (factor->op == Op::cast && is_float(factor->args[0]->type) && is_float(factor->type) &&
         bits_of(factor->type) == 32 && bits_of(factor->args[0]->type) < 32)
    factor = factor->args[0];
  return factor;
}

/// Whether a factor lies in memory as a matrix that `tload` takes.
bool is_tile(const Expr& factor, int line, bool bits) {
  if (factor->op != Op::load) return false;
  const Store& store = *factor->tensor->store;
  const Expr position = position_of(factor);
  const std::optional<std::int64_t> across = stride_along(position, line);
  const std::optional<std::int64_t> along = stride_along(position, kReduced);
  if (!across || !along || position->reduces) return false;
  if (bits) {
    return store.is_bipolar() && along == 1 && factor->args.back()->op == Op::axis &&
           factor->args.back().uses(kReduced);
  }
  const bool loadable = is_float(factor->type) ? store.type != Type::e8m0 : store.type <= Type::i32;
  return store.planes == 0 && loadable && (along == 1 || across == 1 || line < 0);
}

bool is_for_crossbar(const Expr& reduction, const Tensor& kernel, const Optimisations& with) {
  const int last = last_axis(kernel.domain);
  return with.crossbar && last >= 0 &&
         projection_in(reduction, last, kernel.domain[last], kernel.region);
}

/// The product that `sum` is, if the tile unit should make it once its factors are tiles.
std::optional<Product> product_of(const Expr& sum, const Tensor& kernel, const Optimisations& with,
                                  const Machine& machine) {
  const Expr reduction = sum->op == Op::cast ? sum->args[0] : sum;
  const bool floats = is_float(sum->type);
  if (!with.tiles || reduction->op != Op::reduce || reduction->joins != Op::add ||
      reduction->args[1].integer() < 2 || sum->axes == 0 ||
      (floats ? reduction != sum || sum->order != Order::fused : !sum->range.fits(Type::i32)) ||
      (reduction != sum && sum->type != Type::i32) || is_for_crossbar(reduction, kernel, with))
    return std::nullopt;
  Expr term = reduction->args[0];
  if (reduction != sum && term->op == Op::cast && term->type == Type::i32) term = term->args[0];
  if (term->op != Op::mul || term->reduces) return std::nullopt;
  Product found{sum,
                reduction,
                bare(term->args[0]),
                bare(term->args[1]),
                -1,
                static_cast<int>(std::bit_width(sum->axes)) - 1};
  if (found.a.uses(found.columns)) std::swap(found.a, found.b);
  if (found.a.uses(found.columns) || !found.a.uses(kReduced) || !found.b.uses(kReduced))
    return std::nullopt;
  found.rows = static_cast<int>(std::bit_width(found.a->axes & ~found.b->axes)) - 1;
  const std::int64_t m = found.rows < 0 ? 1 : kernel.domain[found.rows];
  const std::int64_t n = kernel.domain[found.columns];
  found.bits = is_tile(found.a, found.rows, true) && is_tile(found.b, found.columns, true);
  const bool ready = is_tile(found.a, found.rows, false) && is_tile(found.b, found.columns, false);
  // Storing a factor pays only if each of its elements is then used several times.
  const bool wide = std::min(m, n) >= kFewLanes;
  const bool pays =
      floats ||
      (uses_bits(term) ? wide && machine.has_tiles(Type::b1)
                       : wide || (ready && (machine.has_tiles(Type::i8) || n >= kFewLanes / 2)));
  return pays ? std::optional(found) : std::nullopt;
}

std::vector<Product> products_in(const Tensor& kernel, const Optimisations& with,
                                 const Machine& machine) {
  std::vector<Product> found;
  rewrite(kernel.body, [&](const Expr& part) {
    if (!part->reduces) return part;
    if (part->op != Op::cast && part->op != Op::reduce) return Expr();
    const std::optional<Product> product = product_of(part, kernel, with, machine);
    if (product) found.push_back(*product);
    return product ? part : Expr();
  });
  return found;
}

/// Whether all of the kernel but the product can be its epilogue.
bool is_whole_kernel(const Product& product, const Tensor& kernel) {
  const Expr mark(Node{.op = Op::given, .type = product.sum->type});
  const bool along_row =
      kernel.store->planes == 0 || product.columns + 1 == std::ssize(kernel.domain);
  return product.sum->axes == axis_bits(kernel.domain) && along_row &&
         kernel.colliding_axes() == 0 && !replace(kernel.body, product.sum, mark)->reduces;
}

class Shaper {
 public:
  Shaper(Graph& graph, const Machine& machine) : graph_(graph), machine_(machine) {}

  /// Adds the kernel to the steps, after whatever is cut out of it.
  void add(Tensor& kernel) {
    if (kernel.body && kernel.body->reduces && size_of(kernel.domain) > 0) {
      for (const Product& product : products_in(kernel, graph_.with, machine_))
        place(product, kernel);
      if (!product_in(kernel, graph_.with, machine_)) {
        const auto rule = [&](const auto& self, const Expr& part) -> Expr {
          if (part->op != Op::reduce) return part->reduces ? Expr() : part;
          const Expr term = rewrite(part->args[0], [&](const Expr& p) { return self(self, p); });
          return arranged(rebuild(part, {term, part->args[1]}), kernel);
        };
        kernel.body = rewrite(kernel.body, [&](const Expr& part) { return rule(rule, part); });
      }
    }
    steps.push_back(&kernel);
  }

  Steps steps;

 private:
  Expr cut(const Expr& part, const std::vector<Expr>& axes, const Tensor& from, bool may_pack) {
    Expr load = graph_.cut(part, axes, from);
    Store& store = *load->tensor->store;
    if (is_integer(store.type))
      store.narrow(may_pack && graph_.with.narrowing && graph_.with.hypervectors);
    add(*load->tensor);
    return load;
  }

  void place(const Product& product, Tensor& kernel) {
    const std::vector<Expr> axes = axes_of(kernel.domain);
    if (!is_whole_kernel(product, kernel)) {
      // With its epilogue it may be far smaller, as bits are.
      Tensor alone = kernel;
      alone.target = axes;
      const bool all = is_whole_kernel(product, alone);
      const Expr part = all ? kernel.body : product.sum;
      kernel.body = replace(kernel.body, part, cut(part, axes, kernel, all));
      return;
    }
    if (product.bits) return;
    const Expr& reduction = product.reduction;
    const auto tile = [&](const Expr& factor, int line) {
      if (is_tile(factor, line, false)) return cast(product.sum->type, factor);
      // It keeps the order of the axes in which the most of it is read.
      std::vector<Expr> order = axes;
      std::erase_if(order, [&](const Expr& index) { return index.uses(line); });
      const auto lies_across = [&](const Expr& load) {
        return line >= 0 && stride_along(position_of(load), line) == 1;
      };
      const bool across = std::ranges::any_of(find(factor, Op::load), lies_across);
      order.push_back(axis(kReduced, reduction->args[1]->value));
      if (line >= 0) order.insert(order.end() - (across ? 0 : 1), axes[line]);
      return cut(cast(is_float(factor->type) ? product.sum->type : Type::i32, factor), order,
                 kernel, false);
    };
    const Expr a = tile(product.a, product.rows);
    const Expr sum = rebuild(reduction, {a * tile(product.b, product.columns), reduction->args[1]});
    kernel.body =
        replace(kernel.body, product.sum, is_float(sum->type) ? sum : cast(Type::i32, sum));
  }

  /// An encoder takes the numbers of its items from memory, so any that are computed go there
  /// first.
  Expr with_stored_symbols(Expr term, std::int64_t count, const Tensor& kernel) {
    if (term->reduces) return term;  // an inner sum has the same axis for its own terms
    std::vector<Expr> axes = axes_of(kernel.domain);
    axes.push_back(axis(kReduced, count));
    for (const Expr& item : find(term, reads_bits)) {
      const Expr& row = item->args[0];
      const Expr symbol = row->op == Op::checked ? row->args[0] : row;
      if (item->args.size() == 2 && symbol->reads && !symbol->reduces && symbol.uses(kReduced) &&
          !symbol.uses(last_axis(kernel.domain)) && !is_stream(symbol))
        term = replace(term, symbol, cut(symbol, axes, kernel, false));
    }
    return term;
  }

  /// Gives a reduction its order, and its own kernels if it needs them.
  Expr arranged(const Expr& given, Tensor& kernel) {
    if (given->op != Op::reduce) return given;
    const int last = last_axis(kernel.domain);
    Node node = *given;
    if (is_for_crossbar(given, kernel, graph_.with)) {
      node.order = Order::serial;
      return Expr(std::move(node));
    }
    if (is_integer(node.type)) {  // any order gives the same, so the lanes go where the data lies
      const auto along_row = [&](const Expr& load) {
        return load.uses(kReduced) && stride_along(position_of(load), last) == 1;
      };
      const bool rows = last >= 0 && kernel.domain[last] >= kFewLanes && !node.args[1].uses(last) &&
                        std::ranges::any_of(find(node.args[0], Op::load), along_row);
      node.order = rows || node.args[1]->range.most < kFewLanes ? Order::serial : Order::tree;
    }
    if (graph_.with.encoder && node.order == Order::serial && node.args[1].integer())
      node.args[0] = with_stored_symbols(node.args[0], node.args[1]->value, kernel);
    Expr reduction(std::move(node));
    const Expr& count = reduction->args[1];
    if (const auto [parts, length] = parts_of(reduction, kernel); parts > 1) {
      const Expr first = axis(kPart, parts) * length;
      const Expr some = apply(Op::max, {minimum(length, count - first), 0});
      const Expr term =
          substitute(reduction->args[0], kReduced, first + axis(kReduced, some->range.most));
      std::vector<Expr> axes = axes_of(kernel.domain);
      axes.insert(reduction->order == Order::tree ? axes.end() : axes.begin(), axis(kPart, parts));
      const Expr partial = cut(reduce(Op::add, reduction->order, term, some), axes, kernel, false);
      const Expr total = substitute(partial, kPart, axis(kReduced, parts));
      Node joined = *reduce(Op::add, reduction->order, total, parts);
      joined.range = reduction->range;
      return arranged(Expr(std::move(joined)), kernel);
    }
    // Bits are made along a row, and this needs the lanes for itself.
    const bool takes_lanes =
        reduction->order == Order::tree ? reduction.uses(last) : count.uses(last);
    if (kernel.store->planes > 0 && takes_lanes)
      return cut(reduction, axes_of(kernel.domain), kernel, false);
    return reduction;
  }

  /// Into how many parts to split a sum, and their length.
  [[nodiscard]] std::pair<std::int64_t, Expr> parts_of(const Expr& sum,
                                                       const Tensor& kernel) const {
    // The rule for floats is part of the language, since it decides their rounding.
    constexpr std::int64_t kLongestFloatSum = 4096;
    constexpr std::int64_t kFloatPart = 1024;
    const Expr& count = sum->args[1];
    const std::int64_t most = count->range.most;
    if (sum->joins != Op::add || sum->args[0]->reduces) return {};
    if (is_float(sum->type)) {
      if (sum->order == Order::fused || count.integer() <= kLongestFloatSum) return {};
      return {divup(most, kFloatPart), kFloatPart};
    }
    const bool tree = sum->order == Order::tree;
    // A sum of bits may be an encoder's, which takes it whole.
    if (!graph_.with.splitting || kernel.number >= first_cut_ ||
        ((tree || graph_.with.encoder) && uses_bits(sum)))
      return {};
    // Threads share out rows first, and then slices of them, unless the rows are turned.
    const int last = last_axis(kernel.domain);
    const auto turns = [&](const Expr& part) { return part->op == Op::mod && part.uses(last); };
    const bool sliced = tree || find(sum, turns).empty();
    std::int64_t shares = size_of(kernel.domain);
    if (!tree && last >= 0)
      shares = shares / kernel.domain[last] * (sliced ? divup(kernel.domain[last], 512) : 1);
    // Shares that are few, or unequal, leave cores idle at the end.
    const std::int64_t wanted = machine_.cores() == 1 ? 1 : 8 * machine_.cores();
    if (shares >= wanted || (count.integer() && sliced && shares >= machine_.cores())) return {};
    const std::int64_t parts = std::min(divup(wanted, shares), most / (tree ? 4096 : 64));
    if (parts < 2) return {};
    return {parts, divup(count, parts)};
  }

  Graph& graph_;
  const Machine& machine_;
  std::size_t first_cut_ = graph_.tensors.size();
};

}  // namespace

std::optional<Product> product_in(const Tensor& tensor, const Optimisations& with,
                                  const Machine& machine) {
  for (const Product& product : products_in(tensor, with, machine)) {
    const bool tiles = is_tile(product.a, product.rows, product.bits) &&
                       is_tile(product.b, product.columns, product.bits);
    if (tiles && is_whole_kernel(product, tensor)) return product;
  }
  return std::nullopt;
}

void shape_kernels(Steps& steps, Graph& graph, const Machine& machine) {
  Shaper shaper(graph, machine);
  for (Tensor* tensor : steps) shaper.add(*tensor);
  steps = std::move(shaper.steps);
}

}  // namespace hdcsim::tensor
