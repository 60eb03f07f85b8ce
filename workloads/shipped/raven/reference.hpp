// Raven's progressive matrices, from the distributions of their panels' attributes.
#pragma once

#include "workloads/reference/real_vectors.hpp"

namespace hdcsim::reference {

struct RavenTask {
  Word seed = 0;
  std::size_t dimension = 0;
  std::size_t blocks = 0;
  std::size_t attributes = 0;
  std::size_t values = 0;
  RealView distributions;  ///< puzzles x attributes x (8 panels and 8 candidates) x values
};

struct RavenAnswers {
  Reals scores;  ///< puzzles x candidates
  std::vector<std::int32_t> predictions;
};

RavenAnswers solve_raven(const RavenTask& task);

}  // namespace hdcsim::reference
