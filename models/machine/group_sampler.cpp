#include "models/machine/group_sampler.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace hdcsim {
namespace {

constexpr std::uint64_t kSamples = 8;
constexpr std::uint64_t kWindowsInSample = 3;  // one to warm up, and two that agree
constexpr double kTolerance = 0.01;

/// Roughly what the host pays.
std::uint64_t work_of(const Statistics& statistics) {
  return statistics.instructions + statistics.counters.at("global.lines");
}

bool agree(std::uint64_t a, std::uint64_t b) {
  return std::abs(static_cast<double>(a) - static_cast<double>(b)) <=
         kTolerance * static_cast<double>(b);
}

std::uint64_t scaled(std::uint64_t count, double times) {
  return std::llround(static_cast<double>(count) * times);
}

}  // namespace

std::uint64_t GroupSampler::group_finished(const Statistics& totals, std::uint64_t cycle,
                                           std::uint64_t waiting) {
  if (++finished_ < window_) return 0;
  finished_ = 0;
  Statistics now = totals;
  now.cycles = cycle;
  const Statistics window = now.since(std::exchange(at_start_, now));
  // The first window, and the first after a skip, began with other groups in the machine.
  if (!std::exchange(started_, true)) return 0;

  Statistics sample = std::exchange(previous_, window);
  const bool too_short = work_of(window) < budget_ / (kSamples * kWindowsInSample);
  if (too_short || !agree(sample.cycles, window.cycles) ||
      !agree(sample.instructions, window.instructions)) {
    // A longer window averages more noise away.
    if (too_short || ++disagreements_ % 4 == 0) {
      window_ *= 2;
      previous_ = {};
    }
    return 0;
  }

  sample += window;
  const std::uint64_t skip = groups_to_skip(work_of(window), waiting);
  add(sample, static_cast<double>(last_skip_ + skip) / 2 / static_cast<double>(2 * window_));
  last_sample_ = sample;
  last_sample_groups_ = 2 * window_;
  last_skip_ = skip;
  skipped_ += skip;
  samples_ += skip > 0 ? 1 : 0;
  disagreements_ = 0;
  started_ = skip == 0;
  previous_ = {};
  return skip;
}

std::uint64_t GroupSampler::groups_to_skip(std::uint64_t window_work, std::uint64_t waiting) const {
  const std::uint64_t windows = waiting / window_;
  if (samples_ == kSamples || (samples_ == 0 && windows < 4 * budget_ / window_work)) return 0;
  // Whole windows, so that the groups keep their places in any pattern of cache lines and clusters.
  const std::uint64_t share = windows / (kSamples - samples_);
  return (share - std::min(share, kWindowsInSample + 1)) * window_;
}

void GroupSampler::add(const Statistics& sample, double times) {
  estimate_.cycles += scaled(sample.cycles, times);
  estimate_.instructions += scaled(sample.instructions, times);
  for (std::size_t i = 0; i < kMaxCauses; ++i)
    estimate_.breakdown[i] += scaled(sample.breakdown[i], times);
  for (const auto& [key, count] : sample.counters) estimate_.counters[key] += scaled(count, times);
}

Statistics GroupSampler::estimate(std::uint64_t cores) {
  // No sample followed the last skip, so the one before it stands for both.
  add(last_sample_, static_cast<double>(std::exchange(last_skip_, 0)) / 2 /
                        static_cast<double>(last_sample_groups_));
  estimate_.counters["timing.skipped_groups"] = skipped_;

  // Cores run ahead of the window's ends, so the causes are brought back to their exact sum.
  auto& by_cause = estimate_.breakdown;
  const auto sum = [&] {
    return std::accumulate(by_cause.begin(), by_cause.end(), std::uint64_t{0});
  };
  const double correction = static_cast<double>(estimate_.cycles * cores) /
                            static_cast<double>(std::max<std::uint64_t>(sum(), 1));
  for (std::uint64_t& cycles : by_cause) cycles = scaled(cycles, correction);
  *std::ranges::max_element(by_cause) += estimate_.cycles * cores - sum();
  return estimate_;
}

}  // namespace hdcsim
