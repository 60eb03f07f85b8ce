#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "workloads/hosts/classification.hpp"
#include "workloads/hosts/model.hpp"
#include "workloads/hosts/samples.hpp"

namespace hdcsim {
namespace {

bool projects(const Job& job) { return job.text("encoder") == "projection"; }

FeatureScale scale_of(const Job& job, const Array& train) {
  if (job.text("scale") == "fixed") {
    const double low = job.real("low");
    const double high = job.real("high");
    if (!std::isfinite(low) || !std::isfinite(high) || low >= high)
      job.refuse("'low' must be below 'high', and both finite");
    return {low, high};
  }
  if (job.real("low") != 0 || job.real("high") != 1)
    job.refuse("'low' and 'high' need scale=fixed");
  if (train.rows() == 0)
    job.refuse(
        "the features need a range: give -p train=FILE, or scale=fixed with 'low' and 'high'");
  const std::size_t ids = job.size("ids");
  return {train, job.text("scale") == "per-feature" ? ids : 1, projects(job) ? ids : 0};
}

void provide_features(Job& job, const LabelledSamples& samples) {
  const std::size_t features = samples.test.columns();
  const std::size_t ids = job.size("channels") == 0 ? features : job.size("channels");
  if (features % ids != 0)
    job.refuse(fmt::format("{} features do not divide into {} channels", features, ids));
  job.constants["ids"] = static_cast<std::int64_t>(ids);
  const std::size_t levels = job.size("levels");
  if (levels < 2 || levels > 256) job.refuse("'levels' must be from 2 to 256");
  const FeatureScale scale = scale_of(job, samples.train);
  const auto scaled = [&](const Array& part) {
    return projects(job) ? scale.centred(part) : scale.levels(part, levels);
  };
  job.provide("train_levels", scaled(samples.train));
  job.provide("test_levels", scaled(samples.test));
}

/// A model may know more classes than the samples show. Labels that are its row numbers say which.
void label_by_row(LabelledSamples& samples, std::size_t rows) {
  std::vector<std::string> numbers(rows);
  for (std::size_t row = 0; row < rows; ++row) numbers[row] = std::to_string(row);
  const auto is_row = [&](const std::string& name) {
    return std::ranges::count(numbers, name) > 0;
  };
  if (!std::ranges::all_of(samples.classes, is_row)) return;
  const std::vector<std::int32_t> row_of = class_indices(samples.classes, numbers);
  for (std::int32_t& label : samples.train_labels) label = row_of[label];
  for (std::int32_t& label : samples.test_labels) label = row_of[label];
  samples.classes = numbers;
}

template <class Value>
reference::Samples<Value> samples_of(const Job& job) {
  const Array& train = job.array("train_levels");
  return {train.columns(), job.size("ids"), train.view<Value>(),
          job.array("labels").view<std::int32_t>(), job.array("test_levels").view<Value>()};
}

class Classify : public Classifier {
 public:
  void prepare(Job& job) override {
    plan_training(job, job.size("epochs"));
    LabelledSamples samples =
        load_samples(job, {.test_fraction = job.real("test_fraction"),
                           .test_every = job.size("test_every"),
                           .training_optional = loads_classes(job) && job.size("epochs") == 0});
    provide_features(job, samples);
    if (projects(job) && !job.text("level_vectors").empty())
      job.refuse("a projection has no 'level_vectors'; its matrix is 'id_vectors'");
    const bool bipolar = load_vectors(job, "id_vectors", job.size("ids"), "feature or channel");
    if (bipolar && !projects(job)) negate_vectors(job, "id_vectors");
    load_vectors(job, "level_vectors", job.size("levels"), "of the 'levels'");

    Array classes = loads_classes(job) ? read_classes(job) : Array();
    label_by_row(samples, classes.rows());
    job.data.classes = samples.classes;
    job.constants["classes"] = std::ssize(samples.classes);
    if (loads_classes(job)) load_classes(job, std::move(classes));
    job.provide("labels", Array::of(Type::i32, samples.train_labels));
    truth_ = samples.test_labels;
  }

  Expectations reference(const Job& job) override {
    reference::Model model = initial_model(job, "id_vectors", "level_vectors");
    const reference::Recipe recipe = recipe_of(job, job.size("epochs"));
    model = projects(job)
                ? reference::classify_projected(space_of(job), std::move(model), recipe,
                                                samples_of<std::int16_t>(job))
                : reference::classify_id_level(space_of(job), std::move(model), recipe,
                                               samples_of<std::uint8_t>(job), job.size("levels"));
    Expectations expected = expectations_of(job, model, "id_vectors");
    expected["level_vectors"] = {Array::of(Type::u64, model.levels)};
    expected["misses"] = {Array::of(Type::i32, model.misses)};
    return expected;
  }
};

}  // namespace

std::unique_ptr<Host> classify_host() { return std::make_unique<Classify>(); }

}  // namespace hdcsim
