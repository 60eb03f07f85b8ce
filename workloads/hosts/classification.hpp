// What the hosts of classifiers have in common.
#pragma once

#include "workloads/job/job.hpp"
#include "workloads/reference/binary.hpp"

namespace hdcsim {

inline reference::Space space_of(const Job& job) {
  if (job.size("dim") == 0) job.refuse("'dim' must be at least 1");
  return {job.size("dim"), static_cast<std::uint64_t>(job.integer("seed"))};
}

/// Scores the buffer `predictions`, which the program fills without ever seeing `truth`.
inline Metrics accuracy_of(const Job& job, const std::vector<std::int32_t>& truth) {
  const std::span<const std::int32_t> predictions =
      job.array("predictions", Type::i32).view<std::int32_t>();
  std::int64_t correct = 0;
  for (std::size_t i = 0; i < std::min(truth.size(), predictions.size()); ++i)
    correct += predictions[i] == truth[i] ? 1 : 0;
  return {{"accuracy", static_cast<double>(correct) / static_cast<double>(truth.size())},
          {"correct", correct},
          {"tests", std::ssize(truth)},
          {"classes", job.integer("classes")}};
}

}  // namespace hdcsim
