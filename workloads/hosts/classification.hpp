// What the hosts of classifiers have in common.
#pragma once

#include "workloads/job/job.hpp"
#include "workloads/reference/binary.hpp"

namespace hdcsim {

inline reference::Space space_of(const Job& job) {
  return {job.count("dim"), static_cast<std::uint64_t>(job.integer("seed"))};
}

/// Samples that train a classifier, or test it, or do both in a cross-validation.
struct SamplePart {
  PartRead read;                         ///< but for its count of classes
  std::span<const std::int32_t> labels;  ///< indices of classes; none for queries
  bool trains = false;
  bool tests = false;
  bool drawn = false;  ///< by lot from the training file, which is fair even if it misses a class
};

/// Tells the job how its data was read, and refuses or warns of what would make a score
/// meaningless.
void review_data(Job& job, const std::vector<std::string>& classes,
                 const std::vector<SamplePart>& parts);

class Classifier : public Host {
 public:
  /// Scores the buffer `predictions`, which the program fills without ever seeing the truth.
  Metrics score(const Job& job) override;

 protected:
  std::vector<std::int32_t> truth_;  ///< empty for queries, which have no accuracy
};

}  // namespace hdcsim
