// A perceptron with one hidden layer, s / (1 + |s|) as its activation, and linear outputs.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace hdcsim::reference {

struct Perceptron {
  std::size_t features;
  std::size_t hidden;
  std::size_t classes;
  std::vector<float> w1;  ///< features x hidden
  std::vector<float> w2;  ///< hidden x classes

  /// One step of gradient descent on a batch's squared error. `rate` applies to each sample.
  void train(std::span<const float> inputs, std::span<const float> targets, float rate);

  [[nodiscard]] std::vector<std::int32_t> predict(std::span<const float> inputs) const;
};

}  // namespace hdcsim::reference
