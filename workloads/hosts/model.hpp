// A classifier's item memories and classes: loaded from users' files, or left to be trained.
// A file comes from the parameter that has its buffer's name.
#pragma once

#include "workloads/job/job.hpp"
#include "workloads/reference/classifiers.hpp"

namespace hdcsim {

/// With the constant `tie_seed`.
reference::Space model_space(const Job& job);

/// Refuses rows of words that have bits past the dimension.
void require_packed(const Array& rows, std::size_t dimension, const std::string& file);

/// Provides the buffer `name`, if it has a file: a binary vector for each of `rows` things, then
/// `spare_rows` of zeros. Returns whether the file's elements were +-1.
bool load_vectors(Job& job, const std::string& name, std::size_t rows, std::string_view thing,
                  std::size_t spare_rows = 0);

/// Whether the parameter `model` names a saved model, which has all the parts.
bool loads_model(const Job& job);
/// Whether `class_vectors` or `sums` has a file.
bool loads_classes(const Job& job);
/// That file, a class a row: packed bits (u64) or sums (i32).
Array read_classes(const Job& job);
/// "0", "1"...: the only names that such classes have.
std::vector<std::string> row_numbers(std::size_t rows);
/// Provides them as their buffer, and returns its name.
std::string load_classes(Job& job, Array classes);

/// Warns if loaded classes may not fit these item memories, or the way that this run breaks ties.
/// The first memory is the one of random items, and `bipolar` is what loading it returned.
void warn_of_parts(const Job& job, const std::vector<std::string>& memories, bool bipolar);

/// Flips every element of a loaded buffer. The xor of an even number of vectors is minus their
/// bipolar product, and a model that binds by multiplying needs that sign back.
void negate_vectors(Job& job, const std::string& name);

/// Sets the constants first_pass, binarises and integer_classes.
void plan_training(Job& job, std::size_t epochs);
reference::Recipe recipe_of(const Job& job, std::size_t epochs);

/// The model in the job's buffers. `items` and `levels` name those of the item memories.
reference::Model initial_model(const Job& job, const std::string& items,
                               const std::string& levels = "");
/// That item memory, and the buffers `sums`, `class_vectors` and `predictions`.
Expectations expectations_of(const Job& job, const reference::Model& model,
                             const std::string& items);

}  // namespace hdcsim
