// The charts of a run, for its own page and for a comparison's.
#pragma once

#include "sim/report/charts.hpp"
#include "sim/tools/profile/analysis.hpp"

namespace hdcsim {

/// The unit in which a largest value reads best: {1e-6, "µs"}.
struct ScaledUnit {
  ScaledUnit(double largest, std::string_view base);

  double size = 1;
  std::string name;
};

struct StallBar {
  std::string name;
  Breakdown breakdown;
  double scale = 1;  ///< from core-cycles to the axis's unit
};

/// A cause has the same colour in every chart.
html::Chart stall_stacks(const std::string& title, const std::string& axis_label,
                         const std::vector<StallBar>& bars);

// Each of these needs the study's profile.

html::Chart causes_over_time(const std::string& title, const Study& study);
html::Chart units_over_time(const Study& study);
html::Chart dram_over_time(const Study& study);

/// A row for each of the lines that count most, by `BankCounts::words` or `conflicts`.
html::Chart bank_map(const std::string& title, const Profile& profile,
                     std::vector<std::uint64_t> BankCounts::* counts);

/// Adds a roofline, unless the runs did no arithmetic or moved no data. One run has a roof for each
/// level of memory; several have one each, for DRAM.
void add_roofline(html::Page& page, const std::vector<const Study*>& studies);

}  // namespace hdcsim
