#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "workloads/hosts/classification.hpp"
#include "workloads/hosts/indices.hpp"
#include "workloads/hosts/model.hpp"
#include "workloads/hosts/saved_model.hpp"
#include "workloads/shipped/classify/saved_features.hpp"

namespace hdcsim {
namespace {

bool projects(const Job& job) { return job.text("encoder") == "projection"; }

ModelLayout classify_layout() {
  return {"classify",
          {"dim", "encoder", "levels", "channels", "scale", "low", "high"},
          {"id_vectors", "level_vectors"}};
}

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

void count_ids(Job& job, std::size_t features) {
  const std::size_t ids = job.size("channels") == 0 ? features : job.size("channels");
  if (features % ids != 0)
    job.refuse(fmt::format("{} features do not divide into {} channels", features, ids));
  job.constants["ids"] = static_cast<std::int64_t>(ids);
}

void provide_features(Job& job, const LabelledSamples& samples, const FeatureScale& scale) {
  const std::size_t levels = job.size("levels");
  if (levels < 2 || levels > 256) job.refuse("'levels' must be from 2 to 256");
  const auto scaled = [&](const Array& part) {
    return projects(job) ? scale.centred(part) : scale.levels(part, levels);
  };
  job.provide("train_levels", scaled(samples.train));
  job.provide("test_levels", scaled(samples.test));
}

/// A model may know more classes than the samples show. Labels that are its row numbers say which.
void label_by_row(const Job& job, LabelledSamples& samples, std::size_t rows) {
  const std::vector<std::string> numbers = row_numbers(rows);
  const auto is_row = [&](const std::string& name) {
    return std::ranges::count(numbers, name) > 0;
  };
  if (!std::ranges::all_of(samples.classes, is_row)) return;
  if (!samples.classes.empty() && samples.classes.size() < rows) {
    job.warn(
        fmt::format("the samples show {} of the {} loaded classes, which have no names, so "
                    "their labels are taken for row numbers from 0.",
                    samples.classes.size(), rows));
  }
  const std::vector<std::int32_t> row_of = class_indices(samples.classes, numbers);
  for (std::int32_t& label : samples.train_labels) label = row_of[label];
  for (std::int32_t& label : samples.test_labels) label = row_of[label];
  samples.classes = numbers;
}

/// Loaded classes do not say over what range their features were scaled.
void warn_of_range(const Job& job, const Array& test, bool trained_elsewhere) {
  const auto given = [&](const std::string& key) { return job.workload.given.contains(key); };
  if (job.text("scale") != "fixed") {
    if (trained_elsewhere && !given("scale"))
      job.warn(
          "each feature is scaled to its range in 'train'; if the model had one range for all, "
          "give scale=fixed with 'low' and 'high'.");
    return;
  }
  const auto [least, most] = std::ranges::minmax(test.view<double>());
  for (const auto& [end, reached, passed] : {std::tuple{"low", least, least < job.real("low")},
                                             {"high", most, most > job.real("high")}}) {
    if (!passed || given(end)) continue;
    job.warn(
        fmt::format("'{}' was not given, so features that reach {} are clamped to {}; give the "
                    "range that the model was trained with.",
                    end, reached, job.real(end)));
  }
}

template <class Value>
reference::Samples<Value> samples_of(const Job& job) {
  const auto values = [&](std::string_view name) {
    return projects(job) ? job.array(name).view<Value>()
                         : indices_in<Value>(job, name, job.size("levels"));
  };
  return {job.array("train_levels").columns(), job.size("ids"), values("train_levels"),
          indices_in<std::int32_t>(job, "labels", job.size("classes")), values("test_levels")};
}

class Classify : public Classifier {
 public:
  void prepare(Job& job) override {
    const std::optional<ModelFile> model = open_model(job, classify_layout());
    LabelledSamples samples = model ? prepare_saved(job, *model) : prepare_parts(job);
    job.data.classes = classes_;
    provide_features(job, samples, *scale_);
    job.provide("labels", Array::of(Type::i32, samples.train_labels));
    truth_ = samples.test_labels;
  }

  Expectations reference(const Job& job) override {
    reference::Model model = initial_model(job, "id_vectors", "level_vectors");
    const reference::Recipe recipe = recipe_of(job, job.size("epochs"));
    model = projects(job)
                ? reference::classify_projected(model_space(job), std::move(model), recipe,
                                                samples_of<std::int16_t>(job))
                : reference::classify_id_level(model_space(job), std::move(model), recipe,
                                               samples_of<std::uint8_t>(job), job.size("levels"));
    Expectations expected = expectations_of(job, model, "id_vectors");
    expected["level_vectors"] = {Array::of(Type::u64, model.levels)};
    expected["misses"] = {Array::of(Type::i32, model.misses)};
    return expected;
  }

  [[nodiscard]] std::string saved_model(const Job& job) const override {
    ModelFile model = save_model(job, classify_layout(), classes_);
    model.put("split", Constant(split_));
    save_features(model, job, columns_, *scale_);
    return model.bytes();
  }

 private:
  static Split split_of(const Job& job, bool trained) {
    return {.test_fraction = job.real("test_fraction"),
            .test_every = job.size("test_every"),
            .training_optional = trained && job.size("epochs") == 0};
  }

  LabelledSamples prepare_saved(Job& job, const ModelFile& model) {
    classes_ = load_saved_classes(job, model, job.size("epochs"));
    columns_ = load_columns(job, model);
    columns_.labels = classes_;
    count_ids(job, columns_.features.columns());
    load_memory(job, model, "id_vectors", job.size("ids"));
    load_memory(job, model, "level_vectors", projects(job) ? 0 : job.size("levels"));
    scale_ = load_scale(job, model);

    Split split = split_of(job, true);
    split.trained = &columns_;
    LabelledSamples samples = load_samples(job, split);
    if (samples.test.columns() != columns_.features.columns()) {
      model.refuse(fmt::format("the samples have {} features, and the model has {}",
                               samples.test.columns(), columns_.features.columns()));
    }
    split_ = constant_text(model.value("split"));
    warn_of_split(job, samples.split, split_);
    if (job.size("epochs") > 0) split_ = samples.split;
    if (job.size("epochs") == 0) {
      samples.train = columns_.features;
      samples.train_labels.clear();
    }
    number_as_model(job, samples.train_labels, samples.classes, classes_);
    number_as_model(job, samples.test_labels, samples.classes, classes_);
    if (samples.train_labels.size() != samples.train.rows() ||
        std::ranges::count(samples.train_labels, std::ssize(classes_)) > 0)
      job.refuse(
          "to retrain a model, each training sample needs a label that is one of its classes");
    return samples;
  }

  /// Whatever part has no file is made or trained.
  LabelledSamples prepare_parts(Job& job) {
    plan_training(job, job.size("epochs"));
    LabelledSamples samples = load_samples(job, split_of(job, loads_classes(job)));
    columns_ = samples.columns;
    split_ = samples.split;
    count_ids(job, samples.test.columns());
    scale_ = scale_of(job, samples.train);
    if (projects(job) && !job.text("level_vectors").empty())
      job.refuse("a projection has no 'level_vectors'; its matrix is 'id_vectors'");
    const bool bipolar = load_vectors(job, "id_vectors", job.size("ids"), "feature or channel");
    if (bipolar && !projects(job)) negate_vectors(job, "id_vectors");
    load_vectors(job, "level_vectors", job.size("levels"), "of the 'levels'");

    Array classes = loads_classes(job) ? read_classes(job) : Array();
    label_by_row(job, samples, classes.rows());
    classes_ = samples.classes;
    job.constants["classes"] = std::ssize(classes_);
    if (!loads_classes(job)) return samples;
    load_classes(job, std::move(classes));
    std::vector<std::string> memories{"id_vectors"};
    if (!projects(job)) memories.emplace_back("level_vectors");
    warn_of_parts(job, memories, bipolar);
    warn_of_range(job, samples.test, bipolar);
    return samples;
  }

  std::vector<std::string> classes_;
  Dataset columns_;    ///< the training samples without their rows
  std::string split_;  ///< that kept the test samples from training
  std::optional<FeatureScale> scale_;
};

}  // namespace

std::unique_ptr<Host> classify_host() { return std::make_unique<Classify>(); }

}  // namespace hdcsim
