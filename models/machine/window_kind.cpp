#include "models/machine/window_kind.hpp"

#include <cmath>
#include <numbers>
#include <numeric>
#include <span>

namespace hdcsim {
namespace {

constexpr std::size_t kLeastSamples = 3;
constexpr double kSamplesAcross = 8;  // at least, of a kind that is found all along a launch
constexpr double kMixTolerance = 0.02;
constexpr double kPaceTolerance = 0.025;

double instructions_in(const Effort& effort) {
  return static_cast<double>(effort.totals[Effort::instructions]);
}

/// The most by which any measure differs for each instruction, or the first that exceeds `enough`.
/// Time that grows with every measure, and in proportion to all together, differs by no more.
double mismatch(const Effort& a, const Effort& b, double enough = 1) {
  constexpr double kSlight = 0.01;  // so that the rarest instructions need not agree
  double most = 0;
  for (std::size_t i = 0; i < a.mix.size() && most <= enough; ++i) {
    const double in_a = a.mix[i] / instructions_in(a);
    const double in_b = b.mix[i] / instructions_in(b);
    if ((in_a == 0) != (in_b == 0)) return 1;
    most = std::max(most, std::abs(in_a - in_b) / (std::min(in_a, in_b) + kSlight));
  }
  return most;
}

std::uint64_t scaled(std::uint64_t count, double times) {
  return std::llround(static_cast<double>(count) * times);
}

}  // namespace

bool WindowKind::admits(const Effort& window) const {
  return mismatch(first_, window, kMixTolerance) <= kMixTolerance;
}

double WindowKind::range(std::size_t end) const {
  const auto latest = std::span(samples_).first(end).last(kLeastSamples);
  const auto [fastest, slowest] = std::ranges::minmax(latest, {}, &Sample::pace);
  return slowest.pace - fastest.pace;
}

double WindowKind::discord() const {
  return range(finished_) / samples_[finished_ - 1].pace / kPaceTolerance;
}

bool WindowKind::disagrees() const { return finished_ >= kLeastSamples && discord() > 1; }

bool WindowKind::wants_sample(std::uint64_t window, std::uint64_t launch) const {
  if (finished_ < kLeastSamples) return true;
  const auto count = static_cast<double>(samples_.size());
  // Each sample may stand for four times as many windows as the one before it.
  if (static_cast<double>(skips_) >= std::pow(4.0, count) / 4) return true;
  // Uneven gaps cannot fall into step with a pattern, such as the rows of a matrix.
  const double uneven = 1 - std::fmod(count * std::numbers::phi, 1.0) / 4;
  const double excess = std::max(discord(), 1.0);
  return samples_.back().groups + static_cast<double>(window) >
         uneven * static_cast<double>(launch) / kSamplesAcross / (excess * excess);
}

std::size_t WindowKind::start_sample() {
  samples_.emplace_back();
  return samples_.size() - 1;
}

void WindowKind::finish_sample(std::size_t number, const Effort& window, const Stays& stays) {
  samples_[number].pace = static_cast<double>(stays.sum) / instructions_in(window);
  while (finished_ < samples_.size() && samples_[finished_].pace > 0) ++finished_;
  sampled_ += window;
  longest_stay_ = std::max(longest_stay_, stays.longest);
}

void WindowKind::finish_witness(const Effort& window, const Stays& stays) {
  if (finished_ == 0) return;
  witnessed_ += instructions_in(window);
  witnessed_excess_ +=
      static_cast<double>(stays.sum) - instructions_in(window) * samples_[finished_ - 1].pace;
}

void WindowKind::skip(const Effort& window, std::uint64_t groups) {
  ++skips_;
  skipped_ += window;
  samples_.back().groups += static_cast<double>(groups);
  samples_.back().instructions += instructions_in(window);
}

Statistics WindowKind::estimate(std::uint64_t places) const {
  if (skips_ == 0) return {};
  Statistics estimate{.instructions = skipped_.totals[Effort::instructions]};
  const double times = instructions_in(skipped_) / static_cast<double>(activity_.instructions);
  for (std::size_t i = 0; i < kMaxCauses; ++i)
    estimate.breakdown[i] = scaled(activity_.breakdown[i], times);
  for (const auto& [key, count] : activity_.counters) estimate.counters[key] = scaled(count, times);

  // A machine that was still settling would have gone further in the time that was left out.
  double drift = 0;
  for (std::size_t i = 0; i < kLeastSamples; ++i)
    drift += (samples_[i].pace - samples_[samples_.size() - 1 - i].pace) / kLeastSamples;
  const double bias = witnessed_excess_ / (witnessed_ + instructions_in(sampled_));
  const double least_scatter = std::max(2 * std::abs(drift), std::abs(bias));
  // The two windows after a stretch found other lines in the caches, and share its doubt.
  const double disturbed = 2 * instructions_in(sampled_) / static_cast<double>(samples_.size());

  // The whole scatter is allowed on either side, and errors are not assumed to cancel.
  double stays = 0;
  double doubt = 0;
  for (std::size_t i = 0; i < samples_.size(); ++i) {
    if (samples_[i].instructions == 0) continue;
    const std::size_t next = std::min(i + 1, samples_.size() - 1);
    const double pace = std::midpoint(samples_[i].pace, samples_[next].pace);
    const double scatter = std::max(range(next + 1), least_scatter);
    // Samples that disagree say less about what lies between them.
    const double allowed = scatter * std::clamp(scatter / pace / kPaceTolerance, 1.0, 2.0);
    stays += samples_[i].instructions * pace;
    doubt += (samples_[i].instructions + disturbed) * allowed;
  }
  doubt += stays * mismatch(sampled_, skipped_);
  estimate.cycles = std::llround(stays / static_cast<double>(places));
  estimate.counters["timing.uncertain_cycles"] = std::llround(doubt / static_cast<double>(places));
  return estimate;
}

}  // namespace hdcsim
