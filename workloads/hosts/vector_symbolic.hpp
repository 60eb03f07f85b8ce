// What the hosts of the vector-symbolic workloads share.
#pragma once

#include "workloads/job/job.hpp"
#include "workloads/reference/vsa_models.hpp"

namespace hdcsim {

/// The buffer `chosen`: a row a trial, of `columns` numbers below the parameter `items`.
std::span<const std::int32_t> chosen_items(const Job& job, std::size_t columns);

/// All but the sizes that only mcr, mbat and tpr have.
reference::RecallTask recall_task(const Job& job);

/// The buffers `answers` and `similarities`.
Expectations recall_expectations(const reference::Recalled& results);

/// The share of fillers that were named rightly.
struct RecallScore {
  double from_pairs = 0;
  double from_records = 0;
};

/// Of one model's part of `answers`.
RecallScore recall_score(const Job& job, std::size_t part);

}  // namespace hdcsim
