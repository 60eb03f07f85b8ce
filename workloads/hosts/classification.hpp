// What the hosts of classifiers have in common.
#pragma once

#include "base/ratio.hpp"
#include "workloads/job/job.hpp"
#include "workloads/reference/binary.hpp"

namespace hdcsim {

inline reference::Space space_of(const Job& job) {
  return {job.count("dim"), static_cast<std::uint64_t>(job.integer("seed"))};
}

class Classifier : public Host {
 public:
  /// Scores the buffer `predictions`, which the program fills without ever seeing the truth.
  Metrics score(const Job& job) override {
    const auto predictions = job.array("predictions", Type::i32).view<std::int32_t>();
    std::int64_t correct = 0;
    for (std::size_t i = 0; i < std::min(truth_.size(), predictions.size()); ++i)
      correct += predictions[i] == truth_[i] ? 1 : 0;
    return {{"accuracy", ratio(correct, truth_.size())},
            {"correct", correct},
            {"tests", std::ssize(truth_)},
            {"classes", job.integer("classes")}};
  }

 protected:
  std::vector<std::int32_t> truth_;
};

}  // namespace hdcsim
