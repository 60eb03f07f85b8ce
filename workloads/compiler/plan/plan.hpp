// From a graph to a list of kernels. The passes run in the order in which they stand here.
#pragma once

#include "workloads/compiler/graph/graph.hpp"
#include "workloads/compiler/plan/machine.hpp"

namespace hdcsim::tensor {

/// Tensors in the order in which they are worked out.
using Steps = std::vector<Tensor*>;

/// Those that a buffer or an assertion depends on.
Steps needed_tensors(Graph& graph);

/// Gives each store bits, ternary or the narrowest type that loses nothing.
void choose_formats(const Steps& steps, const Optimisations& with);

/// Makes each argmax the hardware's search where that pays, and otherwise two plain reductions.
void choose_searches(const Steps& steps, const Optimisations& with, const Machine& machine);

/// Puts tensors into the kernels that read them, where that saves memory and repeats no work.
void fuse(Steps& steps, const Machine& machine);

/// Cuts out of each kernel what it cannot hold, and splits long sums among threads.
void shape_kernels(Steps& steps, Graph& graph, const Machine& machine);

/// Copies any tensor that is updated in place while its old values are still wanted.
void keep_old_values(Steps& steps, Graph& graph);

/// Brings each search next to the kernel that makes its queries, so that the two can be one.
void join_searches(Steps& steps);

/// Gives each store a place in scratch memory, which a later one may take over. Returns the size of
/// each of kScratchBuffers.
std::array<std::uint64_t, 2> place_stores(const Steps& steps, const Optimisations& with);

/// A kernel whose one reduction is a matrix product that the tile unit can load and make.
struct Product {
  Expr sum;  ///< the reduction, or its cast to i32
  Expr reduction;
  Expr a, b;  ///< loads; only b uses the last axis
  int rows;   ///< the axis that only a uses, or -1
  int columns;
  bool bits;
};
std::optional<Product> product_in(const Tensor& tensor, const Optimisations& with,
                                  const Machine& machine);

/// Where a load or a read is in its store.
Expr element_of(const Expr& access);
/// Whether it is one of consecutive integers, of at most 32 bits, along the reduced axis.
bool is_stream(const Expr& access);

/// A stream times a matrix that is at hand before the region begins. Each is a load or a read.
struct Projection {
  Expr input, weights;
  bool by_columns = false;
};
/// The axis `columns` runs over the `width` of the matrix.
std::optional<Projection> projection_in(const Expr& reduction, int columns, std::int64_t width,
                                        const std::string& region);

/// The last axis that has more than one element, or -1.
int last_axis(const Shape& shape);

}  // namespace hdcsim::tensor
