// Arithmetic on numbers held as binary hypervectors, and a classifier whose features use it.
#pragma once

#include "workloads/reference/binary.hpp"

namespace hdcsim::reference {

/// For each pair (a, b): D times a, -a, (a + b) / 2, a b and a / b, then whether a > b.
std::vector<std::int32_t> stochastic_arithmetic(std::size_t dimension, Word seed,
                                                std::span<const float> operands);

struct ImageTask {
  std::size_t pixels = 0;
  std::size_t width = 0;
  std::size_t classes = 0;
  std::span<const float> train;  ///< images x pixels, in [-1, 1]
  std::span<const std::int32_t> labels;
  std::span<const float> test;
};

struct ImageClasses {
  std::vector<std::int32_t> sums;  ///< classes x D
  std::vector<std::int32_t> predictions;
};

ImageClasses stochastic_classify(std::size_t dimension, Word seed, const ImageTask& task);

}  // namespace hdcsim::reference
