#include "workloads/hosts/saved_model.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "workloads/hosts/model.hpp"

namespace hdcsim {
namespace {

std::vector<std::string> model_buffers(const ModelLayout& layout) {
  std::vector<std::string> names = layout.memories;
  names.emplace_back("class_vectors");
  return names;
}

bool injects_faults(const Job& job) {
  return job.real("class_faults") > 0 || job.real("item_faults") > 0;
}

}  // namespace

ModelFile save_model(const Job& job, const ModelLayout& layout,
                     const std::vector<std::string>& classes) {
  ModelFile model(layout.workload);
  for (const std::string& key : layout.settings) model.put(key, job.constants.at(key));
  model.put("tie_seed", job.integer("tie_seed"));
  model.put("classes", classes);
  if (injects_faults(job)) model.put("faults", std::int64_t{1});
  model.put("class_type", std::string(job.integer("integer_classes") != 0 ? "integer" : "binary"));
  for (const std::string& name : model_buffers(layout)) model.put(name, job.array(name, Type::u64));
  // Classes that were loaded as bits have no sums.
  const Array& sums = job.array("sums", Type::i32);
  if (job.integer("binarises") != 0 ||
      std::ranges::any_of(sums.view<std::int32_t>(), [](std::int32_t sum) { return sum != 0; }))
    model.put("sums", sums);
  return model;
}

void take_setting(Job& job, const ModelFile& model, const std::string& key) {
  const Location where{job.text("model")};
  Parameter& parameter = find_parameter(job.workload.parameters, key, where);
  const Parameter asked = parameter;
  parameter.set(model.value(key), where);
  if (job.workload.given.contains(key) && asked.value != parameter.value) {
    model.refuse(fmt::format("the model was trained with {0}={1}; leave out {0}={2}", key,
                             parameter.text(), asked.text()));
  }
  job.constants[key] = parameter.value;
}

std::optional<ModelFile> open_model(Job& job, const ModelLayout& layout) {
  job.constants["tie_seed"] = job.integer("seed");
  if (!loads_model(job)) return std::nullopt;
  std::vector<std::string> parts = model_buffers(layout);
  parts.emplace_back("sums");
  for (const std::string& part : parts) {
    if (!job.text(part).empty()) job.refuse(fmt::format("give 'model' or '{}', not both", part));
  }
  ModelFile model = ModelFile::read(job.text("model"), layout.workload);
  for (const std::string& key : layout.settings) take_setting(job, model, key);
  job.constants["tie_seed"] = model.array("tie_seed", Type::i64, {}).view<std::int64_t>()[0];
  if (model.has("faults") && injects_faults(job))
    job.warn("the model was saved with its faults, and the same seed flips those bits back.");
  return model;
}

void warn_of_split(const Job& job, const std::string& now, const std::string& in_training) {
  if (now.empty() || now == in_training) return;
  job.warn(fmt::format(
      "{} picks the test samples, but the model was trained with {}, so they are not those that it "
      "was kept from; give the same, or a 'test' of your own.",
      now, in_training.empty() ? "a 'test' file" : in_training));
}

void load_memory(Job& job, const ModelFile& model, const std::string& name, std::size_t rows) {
  Array vectors = model.array(name, Type::u64, {rows, model_space(job).words()});
  require_packed(vectors, job.size("dim"), job.text("model") + ":" + name);
  job.provide(name, std::move(vectors));
}

std::vector<std::string> load_saved_classes(Job& job, const ModelFile& model, std::size_t epochs) {
  std::vector<std::string> classes = model.texts("classes");
  if (classes.empty() || std::set(classes.begin(), classes.end()).size() != classes.size())
    model.refuse("the model's 'classes' must be names, all different");
  const std::string& type = job.text("class_type");
  const bool integer = type == "auto"
                           ? epochs > 0 || constant_text(model.value("class_type")) == "integer"
                           : type == "integer";
  if (model.has("sums")) {
    job.provide("sums", model.array("sums", Type::i32, {classes.size(), job.size("dim")}));
  } else if (integer || epochs > 0) {
    model.refuse("the model's classes are binary; integer classes and retraining need 'sums'");
  }
  load_memory(job, model, "class_vectors", classes.size());
  job.constants["classes"] = std::ssize(classes);
  job.constants["first_pass"] = std::int64_t{0};
  job.constants["binarises"] = std::int64_t{epochs > 0 ? 1 : 0};
  job.constants["integer_classes"] = std::int64_t{integer ? 1 : 0};
  return classes;
}

void number_as_model(const Job& job, std::span<std::int32_t> labels,
                     const std::vector<std::string>& names,
                     const std::vector<std::string>& classes) {
  std::map<std::string_view, std::int32_t> rows;
  for (const std::string& name : classes) rows.emplace(name, rows.size());
  const auto none = static_cast<std::int32_t>(classes.size());
  std::set<std::string_view> unknown;
  for (std::int32_t& label : labels) {
    const auto found = rows.find(names[label]);
    if (found == rows.end()) unknown.insert(names[label]);
    label = found == rows.end() ? none : found->second;
  }
  if (unknown.empty()) return;
  job.warn(fmt::format("the model has no class '{}'{}, so such samples all count as wrong.",
                       *unknown.begin(),
                       unknown.size() > 1 ? fmt::format(", nor {} more", unknown.size() - 1) : ""));
}

}  // namespace hdcsim
