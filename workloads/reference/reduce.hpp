// Reductions in the order of a halving tree.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

#include "workloads/reference/elementwise.hpp"

namespace hdcsim::reference {

/// Folds `count` runs of `width` values, second half onto first, until the first run is the result.
template <class T, class Combine>
void halve(T* values, std::size_t count, std::size_t width, Combine combine) {
  for (; count > 1; count -= count / 2) {
    const T* second = values + (count - count / 2) * width;
    for (std::size_t i = 0; i < count / 2 * width; ++i) values[i] = combine(values[i], second[i]);
  }
}

/// A value for each row, or else for each column. `op` is sum, product, max or min.
template <class T>
std::vector<T> reduce(std::span<const T> matrix, std::size_t columns, std::string_view op,
                      bool each_row) {
  const std::size_t rows = matrix.size() / columns;
  const auto by = [&](auto combine) {
    if (!each_row) {
      std::vector<T> all(matrix.begin(), matrix.end());
      halve(all.data(), rows, columns, combine);
      all.resize(columns);
      return all;
    }
    std::vector<T> results(rows);
    std::vector<T> row(columns);
    for (std::size_t i = 0; i < rows; ++i) {
      std::copy_n(&matrix[i * columns], columns, row.begin());
      halve(row.data(), columns, 1, combine);
      results[i] = row[0];
    }
    return results;
  };
  if (op == "sum") return by([](T a, T b) { return plus(a, b); });
  if (op == "product") return by([](T a, T b) { return times(a, b); });
  if (op == "max") return by([](T a, T b) { return a > b ? a : b; });
  return by([](T a, T b) { return a < b ? a : b; });
}

}  // namespace hdcsim::reference
