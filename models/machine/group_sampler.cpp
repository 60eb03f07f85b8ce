#include "models/machine/group_sampler.hpp"

#include <cmath>
#include <numeric>
#include <utility>

namespace hdcsim {
namespace {

constexpr std::uint64_t kWindowsInBudget = 48;
constexpr std::uint64_t kLongestWindowsInBudget = 8;
constexpr std::uint64_t kSpike = 4;        // times the weight that a window gives each place
constexpr std::uint64_t kShortRounds = 8;  // of the places; in more, a window's end weighs little
constexpr std::size_t kKindsSearched = 256;

/// Scales the causes to their exact sum.
void share_out(Breakdown& by_cause, std::uint64_t core_cycles) {
  const auto sum = [&] {
    return std::accumulate(by_cause.begin(), by_cause.end(), std::uint64_t{0});
  };
  const double times =
      static_cast<double>(core_cycles) / static_cast<double>(std::max<std::uint64_t>(sum(), 1));
  for (std::uint64_t& cycles : by_cause) cycles = std::llround(static_cast<double>(cycles) * times);
  *std::ranges::max_element(by_cause) += core_cycles - sum();
}

}  // namespace

GroupSampler::GroupSampler(Plan plan, const Statistics& totals)
    : plan_(std::move(plan)),
      totals_(totals),
      at_launch_(totals),
      window_weight_(plan_.budget / kWindowsInBudget) {
  for (std::uint64_t group = 0; group < plan_.places; ++group) arrivals_[group] = totals.cycles;
}

std::uint64_t GroupSampler::replace(std::uint64_t group, std::uint64_t end, std::uint64_t next) {
  note_stay(group, end - arrivals_.extract(group).mapped());
  if (next == plan_.groups) {
    next_to_last_end_ = std::max(next_to_last_end_, std::min(last_end_, end));
    last_end_ = std::max(last_end_, end);
    return next;
  }
  last_arrival_ = std::max(last_arrival_, end);
  if (surveyed_ == 0 && next % plan_.places == 0 && worth_sampling(next)) {
    // The groups so far make a window of no kind.
    while (surveyed_ < next) plan_.survey(surveyed_++, simulated_);
    if (!arrivals_.empty()) running_[0] = {.groups = arrivals_.size()};
  }
  if (next == (ahead_.empty() ? surveyed_ : ahead_.front().first))
    next = start_window(next, steady(next, end));
  if (skipped_groups_ == 0) exact_until_ = end;
  arrivals_[next] = end;
  return next;
}

/// In this launch.
std::uint64_t GroupSampler::count(const char* counter) const {
  return totals_.counters.at(counter) - at_launch_.counters.at(counter);
}

bool GroupSampler::worth_sampling(std::uint64_t taken) const {
  const std::uint64_t weight =
      totals_.instructions - at_launch_.instructions + count("global.lines");
  return weight >= plan_.budget / 8 && weight / taken >= 4 * plan_.budget / (plan_.groups - taken);
}

// Whether the machine is now as it would be further on. A cache that is still filling writes
// nothing back, which matters unless it never will be full or the DRAM is nearly idle.
bool GroupSampler::steady(std::uint64_t taken, std::uint64_t now) const {
  if (std::ranges::any_of(running_, [](const auto& entry) { return entry.second.kind == nullptr; }))
    return false;
  const auto fills = static_cast<double>(count("llc.fills"));
  const auto lines = static_cast<double>(plan_.cache.lines);
  const double done =
      static_cast<double>(taken - skipped_groups_) / static_cast<double>(plan_.groups);
  return fills >= 1.25 * lines || fills <= done * lines ||
         fills * plan_.cache.transfer_cycles <=
             0.005 * static_cast<double>(now - at_launch_.cycles);
}

void GroupSampler::note_stay(std::uint64_t group, std::uint64_t cycles) {
  if (surveyed_ == 0) return;
  if (group < landed_at_) longest_stay_ = std::max(longest_stay_, cycles);
  const auto entry = std::prev(running_.upper_bound(group));
  Window& window = entry->second;
  window.stays = {window.stays.sum + cycles, std::max(window.stays.longest, cycles)};
  if (++window.finished < window.groups) return;
  if (window.witness) window.kind->finish_witness(window.effort, window.stays);
  if (window.sample) {
    window.kind->finish_sample(*window.sample, window.effort, window.stays);
    // A longer window averages more noise away.
    if (window.kind->disagrees()) {
      window_weight_ = std::clamp(2 * window.effort.weight, window_weight_,
                                  plan_.budget / kLongestWindowsInBudget);
    }
  }
  running_.erase(entry);
}

// Returns its first group.
std::uint64_t GroupSampler::start_window(std::uint64_t next, bool is_steady) {
  if (sampling_ != nullptr) sampling_->add_activity(totals_.since(at_window_));
  at_window_ = totals_;
  // The window after a skip is no sample, as it warms the caches for the one after it.
  const auto may_skip = [&] { return is_steady && dispensable(ahead(0)) && dispensable(ahead(1)); };
  // Nor is one that keeps a short sample company, so that this ends among its true neighbours.
  const bool escorts = may_skip() && short_sample_running();
  while (!escorts && may_skip()) {
    const Window& window = ahead_.front();
    window.kind->skip(window.effort, window.groups);
    skipped_ += window.effort;
    skipped_groups_ += window.groups;
    landed_at_ = window.first + window.groups;
    fills_at_landing_ = count("llc.fills");
    ahead_.pop_front();
  }
  const std::uint64_t first = ahead(0).first;
  Window& window = running_[first] = std::move(ahead_.front());
  ahead_.pop_front();
  simulated_ += window.effort;
  // The last groups have the machine more and more to themselves.
  const bool near_end = first + window.groups + plan_.places > plan_.groups;
  const bool typical = is_steady && window.kind != nullptr && !near_end;
  window.witness = typical && (first != next || escorts);
  sampling_ = typical && !window.witness ? window.kind : nullptr;
  if (sampling_ != nullptr) window.sample = sampling_->start_sample();
  return first;
}

bool GroupSampler::short_sample_running() const {
  if (running_.empty()) return false;
  const Window& latest = running_.rbegin()->second;
  return latest.sample && latest.groups < kShortRounds * plan_.places;
}

/// Past the end of the launch, a window has no groups and no kind.
GroupSampler::Window& GroupSampler::ahead(std::size_t index) {
  while (ahead_.size() <= index) {
    Window& window = ahead_.emplace_back(Window{.first = surveyed_});
    Effort& effort = window.effort;
    // Whole rounds of the places, so that the groups after a skip go to the clusters that they
    // would.
    while (surveyed_ < plan_.groups &&
           (effort.weight <= window_weight_ || surveyed_ % plan_.places != 0))
      plan_.survey(surveyed_++, effort);
    window.groups = surveyed_ - window.first;
    if (surveyed_ < plan_.groups && effort.heaviest * plan_.places <= kSpike * effort.weight)
      window.kind = &kind_of(effort);
  }
  return ahead_[index];
}

WindowKind& GroupSampler::kind_of(const Effort& effort) {
  const auto oldest = kinds_.rbegin() + std::min(kinds_.size(), kKindsSearched);
  const auto found = std::find_if(kinds_.rbegin(), oldest,
                                  [&](const WindowKind& kind) { return kind.admits(effort); });
  return found != oldest ? *found : kinds_.emplace_back(effort);
}

bool GroupSampler::dispensable(const Window& window) const {
  return window.kind != nullptr && !window.kind->wants_sample(window.groups, plan_.groups);
}

// After a skip even the simulated groups meet other neighbours and other lines, and may settle into
// another rhythm. That averages out until the tail, where a few long groups decide the time, most
// of all if they can meet. The shares cover what runs with and without skipping have shown.
std::uint64_t GroupSampler::disturbance(std::uint64_t skipped_cycles) const {
  constexpr double kAfterSkip = 0.008;
  constexpr double kInTail = 0.03;
  constexpr double kInSharedTail = 0.2;
  const auto between = [](std::uint64_t from, std::uint64_t to) {
    return static_cast<double>(to - std::min(from, to));
  };
  return std::llround(kAfterSkip * between(exact_until_, totals_.cycles + skipped_cycles) +
                      kInTail * between(last_arrival_, totals_.cycles) +
                      kInSharedTail * between(last_arrival_, next_to_last_end_));
}

Statistics GroupSampler::whole(std::uint64_t cores) const {
  Statistics simulated = totals_.since(at_launch_);
  if (skipped_groups_ == 0) return simulated;
  Statistics estimate;
  std::uint64_t longest_stay = longest_stay_;
  for (const WindowKind& kind : kinds_) {
    estimate += kind.estimate(plan_.places);
    longest_stay = std::max(longest_stay, kind.longest_stay());
  }
  share_out(estimate.breakdown, estimate.cycles * cores);
  // A counter that has followed one of the survey's exact totals so far needs no estimate.
  for (auto& [key, value] : estimate.counters) {
    const std::uint64_t so_far = simulated.counters.at(key);
    const auto* total = std::ranges::find(simulated_.totals, so_far);
    if (so_far > 0 && total != simulated_.totals.end())
      value = skipped_.totals[total - simulated_.totals.begin()];
  }
  estimate.counters["timing.skipped_groups"] = skipped_groups_;
  // The last groups may have found their places at other times, by up to one stay.
  estimate.counters["timing.uncertain_cycles"] += longest_stay + disturbance(estimate.cycles);
  return estimate += simulated;
}

std::uint64_t GroupSampler::missing_lines(const Statistics& whole) const {
  const std::uint64_t fills = count("llc.fills");
  const std::uint64_t renewed = std::min(fills - fills_at_landing_, plan_.cache.lines);
  return std::min(whole.counters.at("llc.fills") - fills, plan_.cache.lines - renewed);
}

}  // namespace hdcsim
