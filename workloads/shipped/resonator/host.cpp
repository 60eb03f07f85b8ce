#include <algorithm>

#include "workloads/hosts/classification.hpp"
#include "workloads/hosts/dense.hpp"
#include "workloads/hosts/vector_symbolic.hpp"
#include "workloads/shipped/resonator/reference.hpp"

namespace hdcsim {
namespace {

class Resonator : public Host {
 public:
  Expectations reference(const Job& job) override {
    const std::size_t factors = job.size("factors");
    const reference::Factorised found = reference::factorise(
        space_of(job),
        {factors, job.size("items"), job.size("max_rounds"), chosen_items(job, factors)});
    return {{"answers", {Array::of(Type::i32, found.answers)}},
            {"rounds", {Array::of(Type::i32, found.rounds)}}};
  }

  Metrics score(const Job& job) override {
    const std::size_t factors = job.size("factors");
    const std::size_t trials = job.size("trials");
    const auto chosen = chosen_items(job, factors);
    const auto answers =
        dense_matrix(job, "answers", Type::i32, trials, factors).view<std::int32_t>();
    double solved = 0;
    for (std::size_t first = 0; first < chosen.size(); first += factors) {
      if (std::ranges::equal(chosen.subspan(first, factors), answers.subspan(first, factors)))
        ++solved;
    }
    double rounds = 0;
    for (const std::int32_t taken : job.array("rounds", Type::i32).view<std::int32_t>())
      rounds += taken;
    return {{"accuracy", solved / static_cast<double>(trials)},
            {"mean_rounds", rounds / static_cast<double>(trials)}};
  }
};

}  // namespace

std::unique_ptr<Host> resonator_host() { return std::make_unique<Resonator>(); }

}  // namespace hdcsim
