#include <algorithm>

#include "base/ratio.hpp"
#include "sim/tools/compare/comparison_report.hpp"
#include "sim/tools/summary/run_charts.hpp"

namespace hdcsim {
namespace {

/// The unit in which a largest value reads best: {1e-6, "µs"}.
struct ScaledUnit {
  ScaledUnit(double largest, const std::string& base) : name(base) {
    for (const char* prefix : {"m", "\u00B5", "n", "p"}) {
      if (largest >= size) break;
      size /= 1000;
      name = prefix + base;
    }
  }

  double size = 1;
  std::string name;
};

report::Chart unit_stacks(const std::string& title, const std::string& axis_label,
                          const Contest& contest,
                          const std::function<double(const Study&, const DieUnit&)>& figure) {
  std::vector<std::string> bars;
  std::vector<report::Layer> layers;
  for (const Study& run : contest.runs) {
    bars.push_back(run.result.architecture.name);
    const std::vector<DieUnit>& units = run.analysis.die.value().units;
    for (std::size_t unit = 0; unit < units.size(); ++unit) {
      if (unit == layers.size()) layers.push_back({units[unit].name, report::colour(unit)});
      layers[unit].values.push_back(figure(run, units[unit]));
    }
  }
  return report::stacked_bars(title, axis_label, bars, layers);
}

}  // namespace

report::Chart time_by_cause(const Contest& contest) {
  double longest = 0;
  for (std::size_t machine = 0; machine < contest.runs.size(); ++machine)
    longest = std::max(longest, contest.seconds(machine));
  const ScaledUnit unit(longest, "s");
  std::vector<StallBar> bars;
  bars.reserve(contest.runs.size());
  for (const auto& [result, analysis] : contest.runs) {
    bars.push_back({result.architecture.name, result.total.breakdown,
                    ratio(result.seconds(1) / unit.size, result.architecture.cores())});
  }
  return stall_stacks(contest.name + ": where the time went", "Time (" + unit.name + ")", bars);
}

report::Chart energy_by_unit(const Contest& contest) {
  double most = 0;
  for (std::size_t i = 0; i < contest.runs.size(); ++i) most = std::max(most, contest.joules(i));
  const ScaledUnit unit(most, "J");
  return unit_stacks(contest.name + ": estimated energy", "Energy (" + unit.name + ")", contest,
                     [&](const Study& run, const DieUnit& part) {
                       return run.analysis.die.value().joules(run.result.total, part) / unit.size;
                     });
}

report::Chart area_by_unit(const Contest& contest) {
  return unit_stacks("Estimated area", "Area (mm\u00B2)", contest,
                     [](const Study&, const DieUnit& unit) { return unit.square_mm; });
}

}  // namespace hdcsim
