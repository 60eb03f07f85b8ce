// What a saved model knows of its features: which columns they were, and how they were scaled.
#pragma once

#include "workloads/hosts/model_file.hpp"
#include "workloads/hosts/samples.hpp"

namespace hdcsim {

/// `columns` is the training samples without their rows.
void save_features(ModelFile& model, const Job& job, const Dataset& columns,
                   const FeatureScale& scale);

/// Also gives `label` and `ignore` the values that they had in training, unless the user set them.
Dataset load_columns(Job& job, const ModelFile& model);

/// Needs the constant `ids`.
FeatureScale load_scale(const Job& job, const ModelFile& model);

}  // namespace hdcsim
