#include "workloads/shipped/spmm/reference.hpp"

#include <cmath>
#include <utility>

#include "workloads/reference/native.hpp"

namespace hdcsim::reference {
namespace {

std::size_t result_rows(const SparseProduct& product) {
  return product.transpose ? product.columns : product.rows;
}

/// The row of C that an entry adds to, and the row of B that it multiplies.
std::pair<std::size_t, std::size_t> rows_of(const SparseProduct& product, std::size_t entry) {
  const std::size_t row = product.places[entry] / product.columns;
  const std::size_t column = product.places[entry] % product.columns;
  return product.transpose ? std::pair(column, row) : std::pair(row, column);
}

[[HDCSIM_NATIVE]] void add_products(const SparseProduct& product, float* c) {
  const std::size_t width = product.width;
  for (std::size_t entry = 0; entry < product.values.size(); ++entry) {
    const auto [to, from] = rows_of(product, entry);
    const float value = product.values[entry];
    const float* b = &product.b[from * width];
    for (std::size_t j = 0; j < width; ++j) c[to * width + j] += value * b[j];
  }
}

}  // namespace

std::vector<float> spmm(const SparseProduct& product) {
  std::vector<float> c(result_rows(product) * product.width);
  add_products(product, c.data());
  return c;
}

// Each order rounds n - 1 sums, by at most 2^-24 of the sum of the terms' magnitudes.
std::vector<double> spmm_bounds(const SparseProduct& product) {
  const std::size_t width = product.width;
  std::vector<double> bounds(result_rows(product) * width);
  std::vector<double> terms(result_rows(product));
  for (std::size_t entry = 0; entry < product.values.size(); ++entry) {
    const auto [to, from] = rows_of(product, entry);
    ++terms[to];
    for (std::size_t j = 0; j < width; ++j)
      bounds[to * width + j] += std::abs(product.values[entry] * product.b[from * width + j]);
  }
  for (std::size_t i = 0; i < bounds.size(); ++i) bounds[i] *= terms[i / width] * 0x1p-23;
  return bounds;
}

}  // namespace hdcsim::reference
