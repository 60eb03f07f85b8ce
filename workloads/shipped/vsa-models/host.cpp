#include <algorithm>

#include "workloads/hosts/vector_symbolic.hpp"

namespace hdcsim {
namespace {

using reference::kVsaModels;

bool runs(const Job& job, std::string_view model) {
  return job.text("model") == "all" || job.text("model") == model;
}

class VsaModels : public Host {
 public:
  Expectations reference(const Job& job) override {
    reference::RecallTask task = recall_task(job);
    task.modulus = job.count("modulus");
    task.matrix_dimension = job.count("matrix_dim");
    reference::Recalled results;
    for (const std::string_view model : kVsaModels) {
      const std::size_t end = results.answers.size() + 2 * task.chosen.size();
      if (runs(job, model)) reference::recall_records(model, task, results);
      results.answers.resize(end);
      results.similarities.resize(end);
    }
    return recall_expectations(results);
  }

  Metrics score(const Job& job) override {
    Metrics metrics;
    double worst = 1;
    for (std::size_t part = 0; part < kVsaModels.size(); ++part) {
      const std::string model(kVsaModels[part]);
      if (!runs(job, model)) continue;
      const RecallScore right = recall_score(job, part);
      metrics.emplace_back(model + "_accuracy", right.from_records);
      metrics.emplace_back(model + "_unbind_accuracy", right.from_pairs);
      worst = std::min(worst, right.from_records);
    }
    metrics.emplace(metrics.begin(), "accuracy", worst);
    return metrics;
  }
};

}  // namespace

std::unique_ptr<Host> vsa_models_host() { return std::make_unique<VsaModels>(); }

}  // namespace hdcsim
