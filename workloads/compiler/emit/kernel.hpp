// The two kinds of kernel, each fitted to the machine. Both throw Misuse for what is past a limit.
#pragma once

#include <array>
#include <map>
#include <set>

#include "workloads/compiler/plan/plan.hpp"

namespace hdcsim::tensor {

/// The instructions that load a table into the unit in which it stays.
using EarlyLoads = std::set<std::pair<const Tensor*, std::string>>;

struct KernelCode {
  std::string text;  ///< between `.kernel` and `.end`
  std::int64_t groups = 1;
  std::int64_t threads = 1;
  std::vector<std::int64_t> arguments;
  std::string choices;  ///< for the report
  EarlyLoads early_loads;
  bool searches = false;  ///< it also does the work of Tensor::searched_by
};

/// Threads share out the rows of the tensor, or slices of them.
KernelCode loop_kernel(const Tensor& tensor, const Optimisations& with, const Machine& machine);

/// How a product is cut up. Each pair is for the rows and for the columns of the result.
struct Blocking {
  std::array<std::int64_t, 2> tile;     ///< of a thread
  std::array<std::int64_t, 2> threads;  ///< of a group
  std::int64_t depth;                   ///< along k, in one multiply
  bool staged;                          ///< by DMA, through shared memory
  std::int64_t reserved_bytes = 0;      ///< of shared memory, to keep out groups that would spill
};

struct ProductShape {
  std::int64_t batch;
  std::array<std::int64_t, 2> sides;
  std::int64_t depth;
  std::array<Type, 2> types;
  std::array<bool, 2> along_depth;  ///< whether each factor's consecutive elements go along k
  Type sums;
  std::int64_t epilogue;     ///< vector instructions on each sum
  std::int64_t least_width;  ///< a tile's columns are a multiple of it

  auto operator<=>(const ProductShape&) const = default;
};

/// The one that a rough model of the machine finds fastest.
Blocking choose_blocking(const ProductShape& shape, const Optimisations& with,
                         const Machine& machine);

/// Remembers its blockings, since a program repeats few shapes.
class ProductKernels {
 public:
  KernelCode write(const Tensor& tensor, const Product& product, const Optimisations& with,
                   const Machine& machine);

 private:
  std::map<std::pair<ProductShape, int>, Blocking> blockings_;  ///< by shape and variant
};

}  // namespace hdcsim::tensor
