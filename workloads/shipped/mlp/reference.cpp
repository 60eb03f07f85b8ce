#include "workloads/shipped/mlp/reference.hpp"

#include <algorithm>
#include <cmath>

#include "workloads/reference/gemm.hpp"
#include "workloads/reference/native.hpp"

namespace hdcsim::reference {
namespace {

/// c += a b, for a b of k rows and n columns.
[[HDCSIM_NATIVE]] void add_product(std::span<float> c, std::span<const float> a,
                                   std::span<const float> b, std::size_t n) {
  const std::size_t k = b.size() / n;
  for (std::size_t i = 0; i < c.size() / n; ++i) {
    for (std::size_t p = 0; p < k; ++p) {
      const float factor = a[i * k + p];
      for (std::size_t j = 0; j < n; ++j) c[i * n + j] += factor * b[p * n + j];
    }
  }
}

std::vector<float> product(std::span<const float> a, std::span<const float> b, std::size_t n) {
  std::vector<float> c(a.size() / (b.size() / n) * n);
  add_product(c, a, b, n);
  return c;
}

std::vector<float> activations_of(const Perceptron& net, std::span<const float> inputs) {
  std::vector<float> sums = product(inputs, net.w1, net.hidden);
  for (float& sum : sums) sum /= 1 + std::abs(sum);
  return sums;
}

}  // namespace

void Perceptron::train(std::span<const float> inputs, std::span<const float> targets, float rate) {
  const std::vector<float> activations = activations_of(*this, inputs);
  std::vector<float> output_deltas = product(activations, w2, classes);
  for (std::size_t i = 0; i < targets.size(); ++i)
    output_deltas[i] = (targets[i] - output_deltas[i]) * rate;
  std::vector<float> hidden_deltas =
      product(output_deltas, transposed<float>(w2, hidden, classes), hidden);
  for (std::size_t i = 0; i < activations.size(); ++i) {
    const float slack = 1 - std::abs(activations[i]);
    hidden_deltas[i] *= slack * slack;
  }
  const std::size_t batch = inputs.size() / features;
  add_product(w1, transposed(inputs, batch, features), hidden_deltas, hidden);
  add_product(w2, transposed<float>(activations, batch, hidden), output_deltas, classes);
}

std::vector<std::int32_t> Perceptron::predict(std::span<const float> inputs) const {
  const std::vector<float> outputs = product(activations_of(*this, inputs), w2, classes);
  std::vector<std::int32_t> predictions;
  for (std::size_t first = 0; first < outputs.size(); first += classes) {
    const std::span row(&outputs[first], classes);
    predictions.push_back(static_cast<std::int32_t>(std::ranges::max_element(row) - row.begin()));
  }
  return predictions;
}

}  // namespace hdcsim::reference
