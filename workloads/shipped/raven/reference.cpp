#include "workloads/shipped/raven/reference.hpp"

#include <algorithm>
#include <array>

namespace hdcsim::reference {
namespace {

constexpr std::size_t kMaxStep = 2;
constexpr std::size_t kContext = 8;
constexpr std::size_t kCandidates = 8;

using Panels = std::array<Reals, kContext + kCandidates>;

/// From the likenesses that a rule needs.
float weight_of(std::initializer_list<float> likenesses) {
  const float worst = std::clamp(std::min(likenesses), 0.0F, 1.0F);
  return worst * worst;
}

/// The codes of -kMaxStep and upwards.
Reals make_codes(const RavenTask& task) {
  const std::size_t count = kMaxStep + std::max(task.values, kMaxStep + 1);
  const std::size_t length = task.dimension / task.blocks;
  Reals codes(count * task.dimension);
  for (std::size_t code = 0; code < count; ++code) {
    for (std::size_t block = 0; block < task.blocks; ++block) {
      fractional_power({&codes[code * task.dimension + block * length], length}, {task.seed, block},
                       static_cast<float>(code) - kMaxStep);
    }
  }
  return codes;
}

Reals predict(const Panels& p, RealView codes, std::size_t length) {
  const std::size_t size = p[0].size();
  const auto change = [&](std::size_t from) { return correlated(p[from + 1], p[from], length); };
  const std::array changes{change(0), change(1), change(3), change(4), change(6)};
  Reals step(size);
  for (std::size_t i = 0; i <= 2 * kMaxStep; ++i) {
    const RealView code = codes.subspan(i * size, size);
    const auto fits = [&](std::size_t which) { return cosine(changes[which], code); };
    add_scaled(step, code, weight_of({fits(0), fits(1), fits(2), fits(3), fits(4)}));
  }
  Reals prediction = convolved(p[7], step, length);

  for (const auto operation : {convolved, correlated}) {
    add_scaled(prediction, operation(p[6], p[7], length),
               weight_of({cosine(operation(p[0], p[1], length), p[2]),
                          cosine(operation(p[3], p[4], length), p[5])}));
  }

  // The two Latin squares that have the first row.
  const auto same = [&](std::size_t a, std::size_t b) { return cosine(p[a], p[b]); };
  add_scaled(prediction, p[1],
             weight_of({same(3, 1), same(4, 2), same(5, 0), same(6, 2), same(7, 0)}));
  add_scaled(prediction, p[0],
             weight_of({same(3, 2), same(4, 0), same(5, 1), same(6, 1), same(7, 2)}));
  return prediction;
}

}  // namespace

RavenAnswers solve_raven(const RavenTask& task) {
  const Reals codes = make_codes(task);
  const RealView values =
      RealView(codes).subspan(kMaxStep * task.dimension, task.values * task.dimension);
  RavenAnswers answers;
  Panels panels;
  for (RealView rest = task.distributions; !rest.empty();) {
    std::array<float, kCandidates> totals{};
    for (std::size_t attribute = 0; attribute < task.attributes; ++attribute) {
      for (Reals& panel : panels) {
        panel = weighted_sum(rest.first(task.values), values);
        rest = rest.subspan(task.values);
      }
      const Reals prediction = predict(panels, codes, task.dimension / task.blocks);
      for (std::size_t i = 0; i < kCandidates; ++i)
        totals[i] += cosine(prediction, panels[kContext + i]);
    }
    answers.scores.insert(answers.scores.end(), totals.begin(), totals.end());
    answers.predictions.push_back(
        static_cast<std::int32_t>(std::ranges::max_element(totals) - totals.begin()));
  }
  return answers;
}

}  // namespace hdcsim::reference
