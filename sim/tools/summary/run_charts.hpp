// The charts of a run, for its own page and for a comparison's.
#pragma once

#include "sim/report/charts.hpp"
#include "sim/tools/profile/analysis.hpp"

namespace hdcsim {

struct StallBar {
  std::string name;
  Breakdown breakdown;
  double scale = 1;  ///< from core-cycles to the axis's unit
};

/// A cause has the same colour in every chart.
report::Chart stall_stacks(const std::string& title, const std::string& axis_label,
                           const std::vector<StallBar>& bars);

// Each of these needs the study's profile.

report::Chart causes_over_time(const std::string& title, const Study& study);
report::Chart units_over_time(const Study& study);
/// Adds nothing if the run never reached DRAM.
void add_dram_over_time(report::Report& report, const Study& study);

/// A row for each of the lines that count most, by `BankCounts::words` or `conflicts`.
report::Chart bank_map(const std::string& title, const Profile& profile,
                       std::vector<std::uint64_t> BankCounts::* counts);

/// Adds a roofline, unless the runs did no arithmetic or moved no data. One run has a roof for each
/// level of memory; several have one each, for DRAM.
void add_roofline(report::Report& report, const std::vector<const Study*>& studies);

}  // namespace hdcsim
