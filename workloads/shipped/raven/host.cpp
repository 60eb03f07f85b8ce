#include <algorithm>

#include "workloads/hosts/dense.hpp"
#include "workloads/job/seeded_random.hpp"
#include "workloads/shipped/raven/puzzles.hpp"
#include "workloads/shipped/raven/reference.hpp"

namespace hdcsim {
namespace {

std::vector<Puzzle> load_puzzles(const Job& job) {
  constexpr std::size_t kFromSeed = 8;
  const std::size_t limit = job.size("limit");
  if (job.text("puzzles").empty())
    return seeded_puzzles(job.integer("seed"), limit == 0 ? kFromSeed : limit);
  std::vector<Puzzle> puzzles = read_puzzles(job.text("puzzles"), job.text("ignore"));
  if (limit != 0 && limit < puzzles.size()) puzzles.resize(limit);
  return puzzles;
}

/// Stands in for perception. The noise has peaks, so above a half it can outweigh the true value.
void perceive(std::span<float> distribution, std::size_t value, double noise,
              SeededRandom& random) {
  std::vector<double> shares(distribution.size());
  double total = 0;
  for (double& share : shares) {
    const double draw = 1 - random.uniform();
    share = draw * draw * draw * draw;
    total += share;
  }
  for (std::size_t i = 0; i < shares.size(); ++i)
    distribution[i] = static_cast<float>(noise * shares[i] / total + (i == value ? 1 - noise : 0));
}

class Raven : public Host {
 public:
  void prepare(Job& job) override {
    const std::size_t blocks = job.count("blocks");
    if (job.size("dim") % blocks != 0 || job.size("dim") / blocks < 3)
      job.refuse("'dim' must be a multiple of 'blocks', with at least 3 elements in a block");
    const std::vector<Puzzle> puzzles = load_puzzles(job);
    std::vector<std::int32_t> seen;
    for (const Puzzle& puzzle : puzzles) {
      targets_.push_back(puzzle.target);
      for (const Puzzle::Values& panels : puzzle.attributes)
        seen.insert(seen.end(), panels.begin(), panels.end());
    }
    const std::size_t values = std::ranges::max(seen) + 1;
    Array distributions(
        Type::f32, {puzzles.size(), puzzles[0].attributes.size(), Puzzle::Values().size(), values});
    SeededRandom random(job.integer("seed"), "noise");
    const double noise = job.real("noise");
    for (std::size_t i = 0; i < seen.size(); ++i)
      perceive(distributions.view<float>().subspan(i * values, values), seen[i], noise, random);
    job.constants["attributes"] = std::ssize(puzzles[0].attributes);
    job.constants["values"] = static_cast<std::int64_t>(values);
    job.provide("distributions", std::move(distributions));
  }

  Expectations reference(const Job& job) override {
    const Array& distributions = job.array("distributions");
    const reference::RavenAnswers answers = reference::solve_raven(
        {static_cast<std::uint64_t>(job.integer("seed")), job.size("dim"), job.count("blocks"),
         distributions.shape()[1], distributions.shape()[3], distributions.view<float>()});
    return {{"scores", {Array::of(Type::f32, answers.scores)}},
            {"predictions", {Array::of(Type::i32, answers.predictions)}}};
  }

  /// Only the puzzles with a target count towards the accuracy.
  Metrics score(const Job& job) override {
    const auto predictions =
        dense_matrix(job, "predictions", Type::i32, targets_.size(), 1).view<std::int32_t>();
    std::int64_t correct = 0;
    std::int64_t tests = 0;
    for (std::size_t i = 0; i < targets_.size(); ++i) {
      tests += targets_[i] ? 1 : 0;
      correct += targets_[i] == predictions[i] ? 1 : 0;
    }
    if (tests == 0) return {{"tests", tests}};
    return {{"accuracy", static_cast<double>(correct) / static_cast<double>(tests)},
            {"correct", correct},
            {"tests", tests}};
  }

 private:
  std::vector<std::optional<std::int32_t>> targets_;
};

}  // namespace

std::unique_ptr<Host> raven_host() { return std::make_unique<Raven>(); }

}  // namespace hdcsim
