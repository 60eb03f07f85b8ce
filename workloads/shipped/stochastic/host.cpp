#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "workloads/hosts/classification.hpp"
#include "workloads/hosts/dense.hpp"
#include "workloads/hosts/indices.hpp"
#include "workloads/hosts/samples.hpp"
#include "workloads/job/seeded_random.hpp"
#include "workloads/shipped/stochastic/reference.hpp"

namespace hdcsim {
namespace {

/// Pairs whose quotient can be held: |a| <= |b|, and |b| is from 1/4 to 1.
Array seeded_operands(const Job& job) {
  SeededRandom random(job.integer("seed"), "operands");
  Array operands(Type::f32, {job.count("trials"), 2});
  for (std::size_t i = 0; i < operands.size(); i += 2) {
    const double sign = random.below(2) == 0 ? 1 : -1;
    const double b = sign * random.uniform(0.25, 1);
    operands.set_value(i, b * random.uniform(-1, 1));
    operands.set_value(i + 1, b);
  }
  return operands;
}

/// The training pixels' range becomes [-1, 1], and values outside are clamped.
Array scaled(const Array& images, const Array& train) {
  const auto [least, most] = std::ranges::minmax(train.view<double>());
  const double span = most / 2 - least / 2;  // halves, so that no range of doubles overflows
  Array result(Type::f32, {images.rows(), images.columns()});
  std::ranges::transform(
      images.view<double>(), result.view<float>().begin(), [&, low = least](double pixel) {
        return span > 0
                   ? static_cast<float>(std::clamp((pixel / 2 - low / 2) / span * 2 - 1, -1.0, 1.0))
                   : 0;
      });
  return result;
}

std::size_t image_width(const Job& job, std::size_t pixels) {
  std::size_t width = job.size("width");
  if (width != 0 && pixels % width != 0)
    job.refuse(fmt::format("an image of {} pixels cannot be {} wide", pixels, width));
  if (width != 0) return width;
  for (width = 1; width * width < pixels || pixels % width != 0;) ++width;
  return width;
}

/// The root-mean-square error of each operation, over what theory gives for these operands.
void add_errors(const Job& job, Metrics& metrics) {
  constexpr std::array kOperations{"encode", "negate", "average", "multiply", "divide"};
  constexpr std::size_t kColumns = kOperations.size() + 1;
  const Array& operands = job.array("operands");
  const Array& results = dense_matrix(job, "results", Type::i32, operands.rows(), kColumns);
  const auto dimension = static_cast<double>(job.count("dim"));
  std::array<double, kOperations.size()> squared_error{};
  std::array<double, kOperations.size()> variance{};
  double ordered = 0;
  for (std::size_t trial = 0; trial < operands.rows(); ++trial) {
    const double a = operands.value(2 * trial);
    const double b = operands.value(2 * trial + 1);
    const std::array exact{a, -a, (a + b) / 2, a * b, a / b};
    for (std::size_t i = 0; i < exact.size(); ++i) {
      const double error = results.value(trial * kColumns + i) / dimension - exact[i];
      squared_error[i] += error * error;
      // A quotient carries the noise of both operands, magnified by 1 / b.
      const bool quotient = i + 1 == exact.size();
      variance[i] +=
          (quotient ? (2 - a * a - b * b) / (b * b) : 1 - exact[i] * exact[i]) / dimension;
    }
    ordered += (results.value(trial * kColumns + exact.size()) != 0) == (a > b) ? 1 : 0;
  }
  for (std::size_t i = 0; i < kOperations.size(); ++i) {
    metrics.emplace_back(fmt::format("{}_error_ratio", kOperations[i]),
                         std::sqrt(squared_error[i] / variance[i]));
  }
  metrics.emplace_back("compare_accuracy", ordered / static_cast<double>(operands.rows()));
}

class Stochastic : public Classifier {
 public:
  void prepare(Job& job) override {
    const LabelledSamples samples = load_samples(job);
    job.constants["image_width"] =
        static_cast<std::int64_t>(image_width(job, samples.train.columns()));
    truth_ = samples.test_labels;
    job.provide("operands", seeded_operands(job));
    job.provide("train_images", scaled(samples.train, samples.train));
    job.provide("test_images", scaled(samples.test, samples.train));
    job.provide("labels", Array::of(Type::i32, samples.train_labels));
    job.constants["classes"] = std::ssize(samples.classes);
  }

  Expectations reference(const Job& job) override {
    const std::size_t dimension = job.count("dim");
    const std::uint64_t seed = job.integer("seed");
    const Array& train = job.array("train_images");
    const std::vector<std::int32_t> results =
        reference::stochastic_arithmetic(dimension, seed, job.array("operands").view<float>());
    const reference::ImageClasses model = reference::stochastic_classify(
        dimension, seed,
        {train.columns(), job.size("image_width"), job.size("classes"), train.view<float>(),
         indices_in<std::int32_t>(job, "labels", job.size("classes")),
         job.array("test_images").view<float>()});
    return {{"results", {Array::of(Type::i32, results)}},
            {"sums", {Array::of(Type::i32, model.sums)}},
            {"predictions", {Array::of(Type::i32, model.predictions)}}};
  }

  Metrics score(const Job& job) override {
    Metrics metrics = Classifier::score(job);
    add_errors(job, metrics);
    return metrics;
  }
};

}  // namespace

std::unique_ptr<Host> stochastic_host() { return std::make_unique<Stochastic>(); }

}  // namespace hdcsim
