#include "sim/tools/summary/run_charts.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "base/ratio.hpp"

namespace hdcsim {
namespace {

using report::Series;

std::string cause_colour(std::size_t index) {
  const std::string_view name = causes()[index].name;
  if (name == "drain") return "#999999";
  if (name == "idle") return "#dddddd";
  // The commonest causes have the most distinct colours, and any other takes one by its position.
  constexpr auto kByColour = std::to_array<std::string_view>(
      {"simd_busy", "global_memory", "issue", "shared_memory", "tile_busy", "simd_latency",
       "load_store_busy", "dma", "tile_latency", "scalar", "flags", "barrier", "spill", "branch",
       "reduction", "swap"});
  const std::size_t rank = std::ranges::find(kByColour, name) - kByColour.begin();
  return report::colour(rank < kByColour.size() ? rank : index);
}

/// A value for each interval, as steps.
template <class Value>
std::vector<report::Point> steps(const Profile& profile, const std::string& tip, Value value) {
  std::vector<report::Point> points;
  for (const Interval& interval : profile.intervals) {
    const double y = value(interval);
    points.push_back({static_cast<double>(interval.first), y});
    points.push_back({static_cast<double>(interval.first + interval.cycles), y});
  }
  if (!points.empty()) points[0].tip = tip;
  return points;
}

report::Chart over_time(const std::string& title, const std::string& label,
                        const std::vector<Series>& series) {
  return report::plot(title, {"Time (cycles)", false, true}, {label, false, true}, series);
}

}  // namespace

report::Chart stall_stacks(const std::string& title, const std::string& axis_label,
                           const std::vector<StallBar>& bars) {
  std::vector<std::string> names;
  std::vector<report::Layer> layers;
  layers.reserve(causes().size());
  for (std::size_t cause = 0; cause < causes().size(); ++cause)
    layers.push_back({std::string(causes()[cause].name), cause_colour(cause)});
  for (const StallBar& bar : bars) {
    names.push_back(bar.name);
    for (std::size_t cause = 0; cause < causes().size(); ++cause)
      layers[cause].values.push_back(static_cast<double>(bar.breakdown[cause]) * bar.scale);
  }
  return report::stacked_bars(title, axis_label, names, layers);
}

report::Chart causes_over_time(const std::string& title, const Study& study) {
  const Profile& profile = study.analysis.profile.value();
  // Each area is the sum up to its cause, and hides the lower part of the one before.
  std::vector<Series> areas;
  for (std::size_t cause = causes().size(); cause-- > 0;) {
    const auto seen = [&](const Interval& interval) { return interval.breakdown[cause] > 0; };
    if (std::ranges::none_of(profile.intervals, seen)) continue;
    const std::string name(causes()[cause].name == "idle" ? "drain or idle" : causes()[cause].name);
    const auto top = [&](const Interval& interval) {
      const Breakdown& parts = interval.breakdown;
      return 100 *
             ratio(std::accumulate(parts.begin(), parts.begin() + cause + 1, 0.0), sum(parts));
    };
    areas.push_back({name, Series::Mark::area, cause_colour(cause), steps(profile, name, top)});
  }
  return over_time(title, "Share of the cores' cycles (%)", areas);
}

report::Chart units_over_time(const Study& study) {
  const Profile& profile = study.analysis.profile.value();
  std::vector<Series> lines;
  for (const auto& entry : study.result.total.utilisation()) {
    const std::string& unit = entry.first;
    if (entry.second == 0 || !profile.intervals.at(0).utilisation.contains(unit)) continue;
    const auto busy = [&](const Interval& interval) { return 100 * interval.utilisation.at(unit); };
    lines.push_back(
        {unit, Series::Mark::line, report::colour(lines.size()), steps(profile, unit, busy)});
  }
  return over_time("Utilisation over time", "Cycles in which a unit is busy (%)", lines);
}

void add_dram_over_time(report::Report& report, const Study& study) {
  const Profile& profile = study.analysis.profile.value();
  if (std::ranges::none_of(profile.intervals, &Interval::dram_bytes)) return;
  const auto rate = [&](const Interval& interval) {
    return ratio(interval.dram_bytes, study.result.seconds(interval.cycles)) / 1e9;
  };
  report.add(over_time("DRAM traffic over time", "Requested (GB/s)",
                       {{"", Series::Mark::area, report::colour(1), steps(profile, "", rate)}}));
}

report::Chart bank_map(const std::string& title, const Profile& profile,
                       std::vector<std::uint64_t> BankCounts::* counts) {
  constexpr std::size_t kMostRows = 12;
  // A macro's line is one row, however many lines use it.
  std::map<std::string, std::vector<double>> by_place;
  for (const ProfiledLine& line : profile.lines) {
    const std::vector<std::uint64_t>& banks = line.banks.*counts;
    if (std::ranges::all_of(banks, std::logical_not{})) continue;
    std::vector<double>& row =
        by_place[line.place() + " " + line.text.substr(0, line.text.find_first_of(" \t"))];
    row.resize(banks.size());
    for (std::size_t bank = 0; bank < banks.size(); ++bank)
      row[bank] += static_cast<double>(banks[bank]);
  }
  std::vector<report::HeatRow> rows;
  rows.reserve(by_place.size());
  for (const auto& [place, values] : by_place) rows.push_back({place, values});
  std::ranges::stable_sort(rows, std::greater{}, [](const report::HeatRow& row) {
    return std::accumulate(row.values.begin(), row.values.end(), 0.0);
  });
  rows.resize(std::min(rows.size(), kMostRows));
  return report::heat_map(title, "Bank", "Words", rows);
}

}  // namespace hdcsim
