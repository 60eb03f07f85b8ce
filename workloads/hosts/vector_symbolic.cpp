#include "workloads/hosts/vector_symbolic.hpp"

#include "workloads/hosts/dense.hpp"
#include "workloads/hosts/indices.hpp"

namespace hdcsim {

std::span<const std::int32_t> chosen_items(const Job& job, std::size_t columns) {
  dense_matrix(job, "chosen", Type::i32, job.size("trials"), columns);
  return indices_in<std::int32_t>(job, "chosen", job.size("items"));
}

reference::RecallTask recall_task(const Job& job) {
  return {.seed = static_cast<std::uint64_t>(job.integer("seed")),
          .dimension = job.count("dim"),
          .items = job.size("items"),
          .pairs = job.size("pairs"),
          .chosen = chosen_items(job, job.size("pairs")),
          .segment_length = job.count("segment_length")};
}

Expectations recall_expectations(const reference::Recalled& results) {
  return {{"answers", {Array::of(Type::i32, results.answers)}},
          {"similarities", {Array::of(Type::f32, results.similarities)}}};
}

RecallScore recall_score(const Job& job, std::size_t part) {
  const std::size_t pairs = job.size("pairs");
  const auto chosen = chosen_items(job, pairs);
  const auto answers = job.array("answers", Type::i32).view<std::int32_t>();
  if (answers.size() < (part + 1) * 2 * chosen.size()) job.refuse("'answers' is too small");
  const auto share = [&](std::size_t source) {
    double right = 0;
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      const std::size_t trial = (part * chosen.size() + i) / pairs;
      right += answers[(2 * trial + source) * pairs + i % pairs] == chosen[i] ? 1 : 0;
    }
    return right / static_cast<double>(chosen.size());
  };
  return {share(0), share(1)};
}

}  // namespace hdcsim
