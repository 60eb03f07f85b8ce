#include "workloads/shipped/classify/saved_features.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "workloads/hosts/saved_model.hpp"

namespace hdcsim {

void save_features(ModelFile& model, const Job& job, const Dataset& columns,
                   const FeatureScale& scale) {
  model.put("features", static_cast<std::int64_t>(columns.features.columns()));
  model.put("feature_names", columns.names);
  model.put("nominal_values", columns.nominal_values);
  model.put("label_name", columns.label_name);
  model.put("label_place", static_cast<std::int64_t>(columns.label_place));
  for (const std::string key : {"label", "ignore"}) model.put(key, job.text(key));
  model.put("least", Array::of(Type::f64, scale.least()));
  model.put("most", Array::of(Type::f64, scale.most()));
  model.put("means", Array::of(Type::f64, scale.mean_positions()));
}

Dataset load_columns(Job& job, const ModelFile& model) {
  const auto count = [&](const std::string& name) {
    return model.array(name, Type::u32, {}).bits(0);
  };
  const std::size_t features = count("features");
  Dataset columns{.features = Array(Type::f64, {0, features}),
                  .names = model.texts("feature_names"),
                  .label_name = constant_text(model.value("label_name")),
                  .label_place = count("label_place"),
                  .nominal_values = model.texts("nominal_values")};
  if (features == 0 || columns.label_place > features ||
      (!columns.names.empty() && columns.names.size() != features))
    model.refuse("the model's 'features', 'feature_names' and 'label_place' do not agree");
  for (const std::string key : {"label", "ignore"}) {
    if (!job.workload.given.contains(key)) take_setting(job, model, key);
  }
  // A label that the user names anew is not looked for where it was.
  if (job.text("label") != constant_text(model.value("label"))) columns.label_name.clear();
  return columns;
}

FeatureScale load_scale(const Job& job, const ModelFile& model) {
  const auto numbers = [&](const std::string& name, std::size_t count) {
    Array array = model.array(name, Type::f64, {count});
    if (!std::ranges::all_of(array.view<double>(), [](double x) { return std::isfinite(x); }))
      model.refuse(fmt::format("the model's '{}' must be finite", name));
    return array;
  };
  const std::size_t ids = job.size("ids");
  const std::size_t ranges = job.text("scale") == "per-feature" ? ids : 1;
  const std::size_t centred = job.text("encoder") == "projection" ? ids : 0;
  return {numbers("least", ranges).view<double>(), numbers("most", ranges).view<double>(),
          numbers("means", job.text("scale") == "fixed" ? 1 : centred).view<double>()};
}

}  // namespace hdcsim
