// Windows of groups that do the same mix of work. Those that were simulated stand for the others.
#pragma once

#include "isa/effort.hpp"
#include "models/kernel/statistics.hpp"

namespace hdcsim {

/// How long groups held their places in the clusters. Every place is full until a launch's last
/// groups, so the launch lasts the sum of its groups' stays over the number of places.
struct Stays {
  std::uint64_t sum = 0;
  std::uint64_t longest = 0;
};

class WindowKind {
 public:
  explicit WindowKind(Effort first) : first_(std::move(first)) {}

  [[nodiscard]] bool admits(const Effort& window) const;
  /// Whether its latest samples took different times.
  [[nodiscard]] bool disagrees() const;
  /// Whether its next window must be simulated. Both sizes are in groups.
  [[nodiscard]] bool wants_sample(std::uint64_t window, std::uint64_t launch) const;

  /// Returns the sample's number.
  std::size_t start_sample();
  /// What the machine did between the start of a sample and that of the next window.
  void add_activity(const Statistics& activity) { activity_ += activity; }
  void finish_sample(std::size_t number, const Effort& window, const Stays& stays);
  /// A window beside a skip is too disturbed to be a sample, but may show what the samples missed.
  void finish_witness(const Effort& window, const Stays& stays);
  void skip(const Effort& window, std::uint64_t groups);

  /// What the skipped windows would have added, with so many places. The causes are only in
  /// proportion, and `timing.uncertain_cycles` bounds the error of the cycles.
  [[nodiscard]] Statistics estimate(std::uint64_t places) const;
  /// Of the groups that stand for skipped ones.
  [[nodiscard]] std::uint64_t longest_stay() const { return skips_ > 0 ? longest_stay_ : 0; }

 private:
  struct Sample {
    double pace = 0;  ///< its groups' stays, for each instruction; 0 until they have ended
    // Skipped between it and the next.
    double groups = 0;
    double instructions = 0;
  };

  /// The range of the paces of the last few samples before number `end`.
  [[nodiscard]] double range(std::size_t end) const;
  /// That of the latest to end, in multiples of what counts as agreement.
  [[nodiscard]] double discord() const;

  Effort first_;

  std::vector<Sample> samples_;
  std::size_t finished_ = 0;  ///< samples, up to the first that is still running
  Effort sampled_;
  Statistics activity_;
  double witnessed_ = 0;         ///< instructions
  double witnessed_excess_ = 0;  ///< of their stays, over those at the latest sample's pace
  std::uint64_t longest_stay_ = 0;

  std::uint64_t skips_ = 0;
  Effort skipped_;
};

}  // namespace hdcsim
