// A sparse matrix times a dense one.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace hdcsim::reference {

struct SparseProduct {
  std::size_t rows;  ///< of A, before any transposing
  std::size_t columns;
  std::span<const std::int64_t> places;  ///< row x columns + column
  std::span<const float> values;
  bool transpose;
  std::span<const float> b;
  std::size_t width;  ///< of B and C
};

std::vector<float> spmm(const SparseProduct& product);

/// By how much two orders of adding can differ in each element of C.
std::vector<double> spmm_bounds(const SparseProduct& product);

}  // namespace hdcsim::reference
