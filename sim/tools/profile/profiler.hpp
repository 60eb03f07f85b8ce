// Builds a profile while a machine runs, in memory that does not grow with the run's length.
#pragma once

#include <optional>

#include "models/units/shared_memory/bank_use.hpp"
#include "sim/run/run.hpp"
#include "sim/tools/profile/source_tree.hpp"
#include "sim/tools/profile/time_bins.hpp"

namespace hdcsim {

class Profiler : public MachineObserver {
 public:
  /// Watches the one run that is made with these options.
  explicit Profiler(RunOptions& options);
  Profiler(const Profiler&) = delete;
  Profiler& operator=(const Profiler&) = delete;

  void launch_started(const LaunchSource& source, Cycle cycle) override;
  void issued(const IssueEvent& event) override;
  void worked_for(const Instruction& instruction) override;
  void dram_requested(const DramEvent& event) override;

  /// After a run of so many cycles.
  [[nodiscard]] Profile finish(Cycle cycles);

 private:
  /// The units of one kind. What their counter gains at an issue is that instruction's work.
  struct Units {
    std::string name;
    const std::uint64_t* busy_cycles;
    std::uint64_t counted = 0;
    std::vector<Cycle> free;  ///< for each unit
  };

  /// What a counter gains at an issue is that instruction's too.
  struct Price {
    const std::uint64_t* count;
    double joules;
    std::uint64_t counted = 0;
  };

  void attach(const Machine& machine);
  void count_busy_units(const IssueEvent& event);
  void count_banks(const Record& record, ProfiledLine& line);

  const Cause issue_ = cause_named("issue");
  const Cause idle_ = cause_named("idle");
  const Statistics* statistics_ = nullptr;
  std::uint64_t instructions_ = 0;
  std::vector<Cycle> accounted_;  ///< for each core, the first cycle with no cause yet
  std::vector<Units> units_;
  std::vector<Price> prices_;
  double joules_a_cycle_ = 0;  ///< of the whole machine, for time alone
  SourceTree source_;
  std::optional<BankUse> bank_use_;
  std::size_t lines_with_banks_ = 0;
  TimeBins bins_{0};
  Profile profile_;
};

}  // namespace hdcsim
