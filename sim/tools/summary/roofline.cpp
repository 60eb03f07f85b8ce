// The roofline: the rate of arithmetic against its intensity, under what memory and units allow.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "base/ratio.hpp"
#include "models/kernel/declarations.hpp"
#include "sim/report/numbers.hpp"
#include "sim/tools/summary/run_charts.hpp"

namespace hdcsim {
namespace {

/// Rates are in billions a second.
struct Roof {
  std::string name;
  double intensity = 0;  ///< operations for each byte moved at this level
  double bandwidth = 0;
  double achieved = 0;
  double peak = 0;
};

/// An operation on bits costs far less than one on doubles, so no one peak fits every program.
/// This gives the share of the run in which the busiest of the issue slots and arithmetic units
/// works.
double busiest_share(const RunResult& result) {
  double busiest =
      ratio(result.total.instructions,
            sum(result.total.breakdown) * result.architecture.integer("core.issue_width"));
  for (const auto& [unit, share] : result.total.utilisation()) {
    if (work_of(unit) == Work::arithmetic) busiest = std::max(busiest, share);
  }
  return busiest;
}

/// For the levels that moved data, from the farthest.
std::vector<Roof> roofs_of(const Study& study) {
  const RunResult& result = study.result;
  const std::uint64_t operations = study.analysis.profile.value().operations;
  if (operations == 0) return {};
  const double achieved = ratio(operations, result.seconds(result.total.cycles)) / 1e9;
  std::vector<Roof> roofs;
  for (const Declarations& block : all_declarations()) {
    for (const Bandwidth& level : block.bandwidths) {
      std::uint64_t bytes = 0;
      for (const std::string& key : level.counters) bytes += result.total.counters.at(key);
      if (bytes == 0) continue;
      roofs.insert(roofs.begin(), {level.name, ratio(operations, bytes),
                                   level.gigabytes_a_second(result.architecture), achieved,
                                   achieved / busiest_share(result)});
    }
  }
  return roofs;
}

report::Chart roofline(const std::vector<Roof>& roofs) {
  constexpr double kMargin = 2;
  double left = roofs[0].intensity;
  double right = left;
  for (const Roof& roof : roofs) {
    left = std::min({left, roof.intensity, roof.peak / roof.bandwidth});
    right = std::max({right, roof.intensity, roof.peak / roof.bandwidth});
  }
  // Whole decades, so that the roofs reach the ends of the axis.
  left = std::pow(10, std::floor(std::log10(left / kMargin)));
  right = std::pow(10, std::ceil(std::log10(right * kMargin)));
  std::vector<report::Series> series;
  std::vector<report::Series> runs;
  for (const Roof& roof : roofs) {
    const std::string colour = report::colour(runs.size());
    const std::string limits = fmt::format("{}\n{} GB/s, {} Gop/s", roof.name,
                                           number_text(roof.bandwidth), number_text(roof.peak));
    const std::string place = fmt::format("{}\n{} operations a byte, {} Gop/s", roof.name,
                                          number_text(roof.intensity), number_text(roof.achieved));
    series.push_back({"",
                      report::Series::Mark::line,
                      colour,
                      {{left, left * roof.bandwidth, limits},
                       {roof.peak / roof.bandwidth, roof.peak},
                       {right, roof.peak}}});
    runs.push_back({roof.name,
                    report::Series::Mark::diamond,
                    colour,
                    {{roof.intensity, roof.achieved, place}}});
  }
  series.insert(series.end(), runs.begin(), runs.end());
  return report::plot("Roofline", {"Intensity (operations a byte)", true}, {"Rate (Gop/s)", true},
                      series);
}

}  // namespace

void add_roofline(report::Report& report, const std::vector<const Study*>& studies) {
  std::vector<Roof> roofs;
  for (const Study* study : studies) {
    for (Roof& roof : roofs_of(*study)) {
      if (studies.size() > 1 && roof.name != "DRAM") continue;
      if (studies.size() > 1) roof.name = study->result.architecture.name;
      roofs.push_back(roof);
    }
  }
  if (roofs.empty()) return;
  report.add(roofline(roofs),
             fmt::format("A slope is the bandwidth of {}. The flat roof is the rate of this mix of "
                         "instructions if its busiest unit never waited. A bit of a hypervector "
                         "counts as one operation, and a tile's multiply-accumulate as two.",
                         studies.size() > 1 ? "DRAM" : "a level of memory"));
}

}  // namespace hdcsim
