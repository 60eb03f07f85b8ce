// Factorising bound products with a resonator network.
#pragma once

#include "workloads/reference/binary.hpp"

namespace hdcsim::reference {

struct FactorTask {
  std::size_t factors = 0;
  std::size_t items = 0;
  std::size_t max_rounds = 0;
  std::span<const std::int32_t> chosen;  ///< trials x factors: what each product is made of
};

struct Factorised {
  std::vector<std::int32_t> answers;  ///< trials x factors
  std::vector<std::int32_t> rounds;
};

Factorised factorise(const Space& space, const FactorTask& task);

}  // namespace hdcsim::reference
