// A matrix product on the tile unit. A group makes a block of the result and each thread a tile of
// it, going along k a slab at a time. If it is staged, the DMA engine fetches the next slab while
// the threads multiply this one. The epilogue then runs on each row of sums as it is stored.
#include <utility>

#include <fmt/core.h>

#include "isa/program.hpp"
#include "workloads/compiler/emit/emitter.hpp"
#include "workloads/compiler/emit/kernel.hpp"

namespace hdcsim::tensor {
namespace {

/// One factor, with the rows or the columns of the result that it gives.
struct Side {
  Expr read;
  int axis = -1;
  bool along_depth = true;
  std::int64_t bits = 0;
  Expr block_first, block_size;  ///< of the group
  Expr within, size;             ///< of the thread: its first in the block, and how many
  std::int64_t slab_pitch = 0;   ///< in shared memory
  std::int64_t slab_start = 0;

  [[nodiscard]] Expr at(const Expr& line, const Expr& k) const {
    return substitute(axis < 0 ? read : substitute(read, axis, line), kReduced, k);
  }
  [[nodiscard]] std::int64_t pitch() const {
    return *stride_along(read->args[0], along_depth ? axis : kReduced) * bits / 8;
  }
  [[nodiscard]] Expr bytes(const Expr& elements) const { return divup(elements * bits, 8); }
};

class ProductKernel {
 public:
  ProductKernel(const Tensor& tensor, const Product& product, const Optimisations& with)
      : tensor_(tensor), emitter_(with, false, 1), place_(place_of(tensor)) {
    const Expr& reduction = product.reduction;
    shape.depth = reduction->args[1]->value;
    shape.sums = is_float(product.sum->type) ? product.sum->type : Type::i32;
    sums_ = Expr(Node{.op = Op::given,
                      .type = reduction->type,
                      .range = product.bits ? Range{0, shape.depth} : product.sum->range,
                      .axes = product.sum->axes});
    // On bits the unit counts those that are equal.
    value_ = flattened(
        replace(tensor.body, product.sum, product.bits ? sums_ * 2 - shape.depth : sums_));
    shape.epilogue = std::ssize(find(value_, [](const Expr& part) { return part->reads; })) - 1;
    shape.least_width = uses_bits(value_) || uses_bits(place_) ? 64 : 1;
    batch_ = tensor.domain;
    for (std::size_t s = 0; s < 2; ++s) {
      Side& side = sides_[s];
      side.read = flattened(s == 0 ? product.a : product.b);
      side.axis = s == 0 ? product.rows : product.columns;
      side.along_depth = shape.along_depth[s] = stride_along(side.read->args[0], kReduced) == 1;
      shape.types[s] = product.bits ? Type::b1 : side.read->tensor->store->type;
      side.bits = bits_of(shape.types[s]);
      shape.sides[s] = side.axis < 0 ? 1 : std::exchange(batch_[side.axis], 1);
    }
    shape.batch = size_of(batch_);
    line_ = reduction->line != 0 ? reduction->line : tensor.line;
  }

  KernelCode write(const Blocking& blocking, const Machine& machine) {
    blocking_ = blocking;
    Code& code = emitter_.code;
    code.line = line_;
    code.effect("tenable");
    KernelCode kernel = share_out(machine["shared.banks"] * machine["shared.bank_bytes"]);
    if (kernel.groups > Launch::kMaxGridSide) throw Misuse("this product has too many blocks");
    const Expr busy = less(0, minimum(sides_[0].size, sides_[1].size));
    const std::int64_t slabs = divup(shape.depth, blocking.depth);
    const Expr leader = apply(Op::equal, {axis(thread_axis, kernel.threads), 0});
    if (blocking.staged) {
      only_if(leader, [&] { fetch(0); });
      emitter_.loop(step_axis, slabs, [&](const Expr& slab) {
        code.effect("dma.wait");
        code.effect("barrier");  // this slab is there, and everyone is done with the other
        only_if(leader * less(slab + 1, slabs), [&] { fetch(slab + 1); });
        only_if(busy, [&] { multiply(slab); });
      });
    }
    only_if(busy, [&] {
      if (!blocking.staged)
        emitter_.loop(step_axis, slabs, [&](const Expr& slab) { multiply(slab); });
      code.line = tensor_.line;
      store();
    });
    const std::optional<Code::Finished> finished = code.finish();
    if (!finished) throw Misuse("this needs more registers than a thread has");
    const std::int64_t shared =
        std::max(blocking.staged ? std::min<std::int64_t>(slabs, 2) * slab_bytes_ : 0,
                 blocking.reserved_bytes);
    kernel.text =
        (shared > 0 ? fmt::format("    .shared slabs.0, {}\n", shared) : "") + finished->text;
    kernel.arguments = emitter_.arguments;
    kernel.choices = fmt::format("tiles of {} x {} x {} on {}{}", blocking.tile[0],
                                 blocking.tile[1], blocking.depth, name_of(shape.types[0]),
                                 blocking.staged ? ", through shared memory" : "");
    return kernel;
  }

  ProductShape shape{};

 private:
  void only_if(const Expr& condition, const std::function<void()>& body) {
    emitter_.loop(item_axis, condition, [&](const Expr&) { body(); });
  }

  KernelCode share_out(std::int64_t bank_span) {
    Shape grid = batch_;
    for (std::size_t s = 0; s < 2; ++s)
      grid.push_back(divup(shape.sides[s], blocking_.tile[s] * blocking_.threads[s]));
    KernelCode kernel{.groups = size_of(grid),
                      .threads = blocking_.threads[0] * blocking_.threads[1]};
    Code& code = emitter_.code;
    const std::vector<Expr> block =
        indices_at(emitter_.bind(group_axis, kernel.groups, code.value('r', "id.group", "")), grid);
    const std::vector<Expr> mine =
        indices_at(emitter_.bind(thread_axis, kernel.threads, code.value('r', "id.thread", "")),
                   {blocking_.threads[0], blocking_.threads[1]});
    for (std::size_t n = 0; n < batch_.size(); ++n)
      emitter_.bind(static_cast<int>(n), 0, emitter_.scalar(block[n]));
    for (std::size_t s = 0; s < 2; ++s) {
      Side& side = sides_[s];
      const std::int64_t whole = std::min(blocking_.tile[s] * blocking_.threads[s], shape.sides[s]);
      side.block_first = block[batch_.size() + s] * whole;
      side.block_size = minimum(whole, shape.sides[s] - side.block_first);
      side.within = mine[s] * blocking_.tile[s];
      side.size = minimum(blocking_.tile[s], side.block_size - side.within);
      side.slab_pitch = side.bytes(side.along_depth ? blocking_.depth : whole)->value;
      // The short lines of one thread's tile follow each other round the banks, so none conflict.
      const std::int64_t own = side.bytes(blocking_.tile[s])->value;
      if (!side.along_depth && own < bank_span && own < side.slab_pitch)
        side.slab_pitch = own + divup(side.slab_pitch - own, bank_span) * bank_span;
      side.slab_start = slab_bytes_;
      slab_bytes_ += side.slab_pitch * (side.along_depth ? whole : blocking_.depth);
    }
    return kernel;
  }

  [[nodiscard]] Expr depth_of(const Expr& slab) const {
    return minimum(blocking_.depth, shape.depth - slab * blocking_.depth);
  }

  std::string in_slab(const Side& side, const Expr& slab, const Expr& line) {
    return emitter_.address("slabs.0",
                            slab % 2 * slab_bytes_ + side.slab_start +
                                line * (side.along_depth ? side.slab_pitch : side.bits / 8));
  }

  void fetch(const Expr& slab) {
    for (const Side& side : sides_) {
      const std::string to = in_slab(side, slab, 0);
      const std::string from = emitter_.address(side.at(side.block_first, slab * blocking_.depth));
      const Operand bytes =
          emitter_.scalar(side.bytes(side.along_depth ? depth_of(slab) : side.block_size));
      const Operand lines = emitter_.scalar(side.along_depth ? side.block_size : depth_of(slab));
      emitter_.code.effect(fmt::format("dma.copy {}, {}, {}, {}, {}, {}", to, from, bytes, lines,
                                       side.slab_pitch, side.pitch()));
    }
  }

  void multiply(const Expr& slab) {
    std::string sizes = emitter_.scalar(sides_[0].size);
    sizes += ", " + emitter_.scalar(sides_[1].size);
    emitter_.code.effect(fmt::format("tshape {}, {}", sizes, emitter_.scalar(depth_of(slab))));
    for (std::size_t s = 0; s < 2; ++s) {
      const Side& side = sides_[s];
      const std::string from =
          blocking_.staged
              ? in_slab(side, slab, side.within)
              : emitter_.address(side.at(side.block_first + side.within, slab * blocking_.depth));
      emitter_.code.effect(fmt::format("tload{}.{} {}0, {}, {}",
                                       side.along_depth == (s == 0) ? "" : ".transposed",
                                       name_of(shape.types[s]), s == 0 ? 'x' : 'y', from,
                                       blocking_.staged ? side.slab_pitch : side.pitch()));
    }
    emitter_.code.effect(fmt::format("tmma.{} z0, x0, y0", name_of(shape.sums)));
  }

  void store() {
    const auto& [rows, columns] = sides_;
    const auto bind = [&](const Side& side, const Expr& line) {
      if (side.axis >= 0)
        emitter_.bind(side.axis, 0, emitter_.scalar(side.block_first + side.within + line));
    };
    const std::optional<std::int64_t> pitch = stride_along(place_->args[0], rows.axis);
    if (value_ == sums_ && tensor_.store->type == shape.sums && tensor_.store->planes == 0 &&
        pitch && stride_along(place_->args[0], columns.axis) == 1) {
      bind(rows, 0);
      bind(columns, 0);
      return emitter_.code.effect(fmt::format("tstore.{} {}, z0, {}", name_of(shape.sums),
                                              emitter_.address(place_),
                                              *pitch * bytes_of(shape.sums)));
    }
    emitter_.loop(step_axis, rows.size, [&](const Expr& row) {
      bind(rows, row);
      emitter_.along(columns.axis, columns.block_first + columns.within, columns.size,
                     shape.least_width == 64 ? 64 : kMaxVectorLength, [&](const Expr& done) {
                       const Operand lanes =
                           emitter_.code.value('v', fmt::format("tget.{}", name_of(shape.sums)),
                                               "z0, " + emitter_.scalar(row * columns.size + done),
                                               Code::Place::in_order);
                       emitter_.give(sums_, lanes, shape.sums);
                       emitter_.store(place_, value_, false);
                     });
    });
  }

  const Tensor& tensor_;
  Emitter emitter_;
  Expr place_;
  Expr sums_;
  Expr value_;
  Shape batch_;
  std::array<Side, 2> sides_;
  Blocking blocking_{};
  std::int64_t slab_bytes_ = 0;
  std::uint32_t line_ = 0;
};

}  // namespace

KernelCode ProductKernels::write(const Tensor& tensor, const Product& product,
                                 const Optimisations& with, const Machine& machine) {
  ProductKernel kernel(tensor, product, with);
  const auto [entry, added] = blockings_.try_emplace({kernel.shape, machine.variant});
  if (added) entry->second = choose_blocking(kernel.shape, with, machine);
  return kernel.write(entry->second, machine);
}

}  // namespace hdcsim::tensor
