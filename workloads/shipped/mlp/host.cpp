#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/core.h>

#include "workloads/hosts/classification.hpp"
#include "workloads/hosts/samples.hpp"
#include "workloads/job/seeded_random.hpp"
#include "workloads/shipped/mlp/reference.hpp"

namespace hdcsim {
namespace {

/// Each feature less its training mean, over its training range, and then a 1 for the bias.
/// Sample i goes to row `places[i]`; any other rows stay zero, and teach nothing.
Array scaled(const Array& samples, const Array& train, const std::vector<std::size_t>& places,
             std::size_t rows) {
  const std::size_t features = train.columns();
  Array result(Type::f32, {rows, features + 1});
  for (std::size_t j = 0; j < features; ++j) {
    double mean = 0;
    double least = INFINITY;
    double most = -INFINITY;
    for (std::size_t i = 0; i < train.rows(); ++i) {
      const double half = train.view<double>()[i * features + j] / 2;  // so that no range overflows
      mean += half / static_cast<double>(train.rows());
      least = std::min(least, half);
      most = std::max(most, half);
    }
    for (std::size_t i = 0; i < places.size() && most > least; ++i) {
      result.view<float>()[places[i] * (features + 1) + j] = static_cast<float>(
          (samples.view<double>()[i * features + j] / 2 - mean) / (most - least));
    }
  }
  for (const std::size_t row : places) result.view<float>()[row * (features + 1) + features] = 1;
  return result;
}

std::vector<std::size_t> in_order(std::size_t count) {
  std::vector<std::size_t> places(count);
  std::iota(places.begin(), places.end(), 0);
  return places;
}

void provide_weights(Job& job, const std::string& name, std::size_t rows, std::size_t columns) {
  Array weights(Type::f32, {rows, columns});
  SeededRandom random(job.integer("seed"), name);
  const double reach = std::sqrt(3 / static_cast<double>(rows));
  for (float& weight : weights.view<float>())
    weight = static_cast<float>(random.uniform(-reach, reach));
  job.provide(name, std::move(weights));
}

/// A weight may be off by its own rounding in each addition, and 2^-12 of the layer's largest
/// change.
Expected after_step(const std::vector<float>& weights, std::span<const float> before,
                    std::size_t batch) {
  double change = 0;
  for (std::size_t i = 0; i < weights.size(); ++i)
    change = std::max<double>(change, std::abs(weights[i] - before[i]));
  Expected expected{Array::of(Type::f32, weights)};
  for (const float weight : weights)
    expected.bounds.push_back(static_cast<double>(batch) * 0x1p-23 * std::abs(weight) +
                              0x1p-12 * change);
  return expected;
}

/// Outputs aim at 0 and 1, and those of the first random weights are within a few units of that.
bool has_diverged(const Job& job, std::size_t samples) {
  constexpr double kWildOutput = 10;
  const Array& outputs = job.array("outputs");
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (!(std::abs(outputs.value(i)) < kWildOutput)) return true;
  }
  const Array& errors = job.array("squared_errors");
  if (errors.size() == 0) return false;
  // Answering 0 to everything has a loss of 1 a sample.
  const double last = errors.value(errors.size() - 1);
  return !(last <= std::max(errors.value(0), static_cast<double>(samples)));
}

class Mlp : public Classifier {
 public:
  void prepare(Job& job) override {
    const LabelledSamples samples = load_samples(job);
    const std::size_t batch = job.count("batch");
    count_ = samples.train.rows();
    truth_ = samples.test_labels;
    // Files are often sorted by class, which gradient descent cannot learn from.
    const std::vector<std::size_t> places = shuffled_rows(job, "order", count_);

    const std::size_t rows = (count_ + batch - 1) / batch * batch;
    const std::size_t classes = samples.classes.size();
    Array targets(Type::f32, {rows, classes});
    for (std::size_t i = 0; i < count_; ++i)
      targets.view<float>()[places[i] * classes + samples.train_labels[i]] = 1;
    job.provide("inputs", scaled(samples.train, samples.train, places, rows));
    job.provide("targets", std::move(targets));
    job.provide("test_inputs", scaled(samples.test, samples.train, in_order(samples.test.rows()),
                                      samples.test.rows()));
    provide_weights(job, "w1", samples.train.columns() + 1, job.count("hidden"));
    provide_weights(job, "w2", job.size("hidden"), classes);
  }

  Expectations reference(const Job& job) override {
    const auto floats = [&](const char* name) { return job.array(name).view<float>(); };
    const std::span<const float> w1 = floats("w1");
    const std::span<const float> w2 = floats("w2");
    reference::Perceptron net{job.array("w1").rows(),
                              job.size("hidden"),
                              job.array("w2").columns(),
                              {w1.begin(), w1.end()},
                              {w2.begin(), w2.end()}};
    const std::size_t batch = job.size("batch");
    const std::size_t batches = job.array("inputs").rows() / batch;
    const auto rate = static_cast<float>(job.real("rate") / static_cast<double>(batch));
    Expectations expected;
    for (std::size_t step = 0; step < job.size("epochs") * batches; ++step) {
      const std::size_t first = step % batches * batch;
      net.train(floats("inputs").subspan(first * net.features, batch * net.features),
                floats("targets").subspan(first * net.classes, batch * net.classes), rate);
      if (step == 0)
        expected = {{"first_w1", after_step(net.w1, w1, batch)},
                    {"first_w2", after_step(net.w2, w2, batch)}};
    }
    const std::vector<std::int32_t> predictions = net.predict(floats("test_inputs"));
    const double correct = std::transform_reduce(truth_.begin(), truth_.end(), predictions.begin(),
                                                 0.0, std::plus(), std::equal_to());
    if (!truth_.empty())
      noted = {{"reference_accuracy", correct / static_cast<double>(truth_.size())}};
    return expected;
  }

  Metrics score(const Job& job) override {
    Metrics metrics = Classifier::score(job);
    if (has_diverged(job, count_)) {
      job.warn(
          fmt::format("training diverged, so the predictions mean nothing, and the check covers "
                      "only the first step; "
                      "try a 'rate' below {}.",
                      job.real("rate")));
    }
    metrics.insert(metrics.end(), noted.begin(), noted.end());
    const Array& errors = job.array("squared_errors");
    if (errors.size() == 0) return metrics;
    metrics.emplace_back("first_loss", errors.value(0) / static_cast<double>(count_));
    metrics.emplace_back("last_loss",
                         errors.value(errors.size() - 1) / static_cast<double>(count_));
    return metrics;
  }

 private:
  std::size_t count_ = 0;  ///< of training samples
};

}  // namespace

std::unique_ptr<Host> mlp_host() { return std::make_unique<Mlp>(); }

}  // namespace hdcsim
