// A program's tensors, and the few operations that make new ones. Each throws Misuse for operands
// that do not fit.
#pragma once

#include <deque>

#include "workloads/compiler/graph/view.hpp"

namespace hdcsim::tensor {

/// What a program can go `without`. None of them changes a value.
struct Optimisations {
  bool narrowing = true;  ///< whole numbers as bits, ternary or narrow integers
  bool fusion = true;
  bool hypervectors = true;
  bool tiles = true;
  bool staging = true;    ///< in shared memory
  bool splitting = true;  ///< of a row or an integer sum among threads
  bool atomics = true;
  bool reuse = true;  ///< of memory and kernels
  // The machine must have these too.
  bool encoder = true;
  bool generator = true;  ///< of the encoder's items
  bool associative_memory = true;
  bool crossbar = true;
  bool literals = true;  ///< false makes float constants the launch's arguments
};

class Graph {
 public:
  View elementwise(Op op, std::vector<View> operands);
  /// -1, 0 or 1, in one step, so that it is known where 0 cannot happen.
  View sign(const View& view);
  /// `joins` is add, mul, min, max, or search for the place of the first greatest.
  View reduced(Op joins, const View& view, std::int64_t along);
  /// As NumPy's matmul.
  View product(const View& a, const View& b);
  /// For each element of `first` and `count`, the sum of those rows.
  View segment_sums(const View& rows, const View& first, const View& count);
  /// Row r is the random stream (seed, stream + r), with `chance` 65,536ths of +1, or -1 for fair.
  View random_signs(const Shape& shape, std::int64_t seed, std::int64_t stream,
                    std::int64_t chance);
  /// Makes the program fault if any element is 0.
  void require(const View& condition);
  void call(const Call& kernel);
  /// The same values. A view of views of views that has grown large is worked out first.
  View bounded(const View& view);

  /// Contents that are there before any kernel writes them.
  Tensor& contents(Store& store, Type type, const Range& range, Tensor* replaces = nullptr);
  /// A tensor with a store of its own.
  Tensor& copy(const View& view);
  /// The next version of `old`, whose elements `place` become `value`, or have it added.
  Tensor& updated(Tensor& old, Type type, const std::vector<Subscript>& place, const View& value,
                  bool adds);
  /// `part` of a kernel as a tensor of its own, over those of `axes` that it uses. Returns its
  /// load.
  Expr cut(const Expr& part, const std::vector<Expr>& axes, const Tensor& from);

  /// The tensor as one of the arithmetic type `type`.
  static View view_of(Tensor& tensor, Type type);

  std::deque<Tensor> tensors;
  std::deque<Store> stores;
  Optimisations with;
  // Where the program is now.
  std::uint32_t line = 0;
  std::string region = "main";

 private:
  Tensor& add(const Shape& shape, const Expr& body);
  /// A float as the integer that it always is, if it is known to be one.
  [[nodiscard]] Expr whole(const Expr& value) const;
  [[nodiscard]] Expr combined(Op op, Type type, std::vector<Expr> args) const;
  [[nodiscard]] Expr joined(Op joins, Order order, Type type, const Expr& term,
                            const Expr& count) const;
  View stored(const View& view);
};

}  // namespace hdcsim::tensor
