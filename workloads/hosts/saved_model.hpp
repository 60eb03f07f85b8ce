// What every classifier's saved model has: its settings, item memories, classes and tie-breaks.
#pragma once

#include <optional>

#include "workloads/hosts/model_file.hpp"
#include "workloads/job/job.hpp"

namespace hdcsim {

struct ModelLayout {
  std::string workload;
  std::vector<std::string> settings;  ///< the parameters that decide how a query is encoded
  std::vector<std::string> memories;  ///< the buffers of binary vectors that it is encoded with
};

/// The model as the job's buffers now hold it. `classes` names their rows.
ModelFile save_model(const Job& job, const ModelLayout& layout,
                     const std::vector<std::string>& classes);

/// Gives a parameter the model's value, which reports then show. Refuses if the user gave another.
void take_setting(Job& job, const ModelFile& model, const std::string& key);

/// The file that the parameter `model` names, if any. Its settings become the job's, and so does
/// its constant `tie_seed`, which is otherwise the seed.
std::optional<ModelFile> open_model(Job& job, const ModelLayout& layout);

/// Compares the settings that pick this run's test samples, if any do, with those of the training.
void warn_of_split(const Job& job, const std::string& now, const std::string& in_training);

/// Provides one of its item memories.
void load_memory(Job& job, const ModelFile& model, const std::string& name, std::size_t rows);

/// Provides its classes, plans what is left of training, and returns their names.
std::vector<std::string> load_saved_classes(Job& job, const ModelFile& model, std::size_t epochs);

/// Turns indices of `names` into those of the model's `classes`. One that the model lacks gets an
/// index past them, which no prediction equals, and a warning.
void number_as_model(const Job& job, std::span<std::int32_t> labels,
                     const std::vector<std::string>& names,
                     const std::vector<std::string>& classes);

}  // namespace hdcsim
