#include "sim/tools/summary/figures.hpp"

namespace hdcsim {
namespace {

template <class Figure>
Json of_query(const RunFigure::Facts& run, Figure Query::* figure) {
  return run.analysis.query.known ? Json(run.analysis.query.*figure) : Json();
}

}  // namespace

const std::vector<RunFigure>& run_figures() {
  using enum RunFigure::Source;
  using Run = const RunFigure::Facts&;
  constexpr bool kPerLaunch = true;
  // key, column, label, unit, source, value
  static const std::vector<RunFigure> figures{
      {"cycles", "cycles", "Cycles", "", machine,
       [](Run run) -> Json { return run.statistics.cycles; }, kPerLaunch},
      {"seconds", "seconds", "Time", "s", machine,
       [](Run run) -> Json { return run.result.seconds(run.statistics.cycles); }, kPerLaunch},
      {"joules", "energy_j", "Energy", "J", estimate,
       [](Run run) -> Json { return run.analysis.die->joules(run.statistics); }, kPerLaunch},
      {"leakage_joules", "", "", "J", estimate,
       [](Run run) -> Json { return run.analysis.die->leakage_joules(run.statistics); }},
      {"square_mm", "area_mm2", "Area", "mm2", estimate,
       [](Run run) -> Json { return run.analysis.die->total(&DieUnit::square_mm); }},
      {"volts", "", "", "V", estimate, [](Run run) -> Json { return run.analysis.die->volts; }},
      {"max_clock_ghz", "", "", "GHz", estimate,
       [](Run run) -> Json { return run.analysis.die->max_clock_ghz(); }},
      {"clock_met", "", "", "", estimate,
       [](Run run) -> Json { return run.analysis.die->meets_clock(); }},
      {"clock_limited_by", "", "", "", estimate,
       [](Run run) -> Json { return run.analysis.die->slowest_unit().name; }},
      {"query_seconds", "", "", "s", estimate,
       [](Run run) -> Json { return of_query(run, &Query::seconds); }},
      {"query_joules", "", "", "J", estimate,
       [](Run run) -> Json { return of_query(run, &Query::joules); }},
      {"watts", "", "", "W", estimate,
       [](Run run) -> Json { return of_query(run, &Query::watts); }},
      {"sample_rate_met", "", "", "", estimate,
       [](Run run) -> Json { return of_query(run, &Query::keeps_up); }},
      {"instructions", "instructions", "Instructions", "", program,
       [](Run run) -> Json { return run.statistics.instructions; }, kPerLaunch},
      // A run with no machine has it too, as it skips nothing.
      {"uncertainty", "uncertainty", "", "%", program,
       [](Run run) -> Json { return run.result.uncertainty(); }},
  };
  return figures;
}

Json RunFigure::value(const Study& study, const Statistics& launch) const {
  if (source == Source::machine && !study.result.timed()) return {};
  if (source == Source::estimate && !study.analysis.die) return {};
  return compute({study.result, study.analysis, launch});
}

report::Cell RunFigure::cell(const Study& study, const std::string& at) const {
  return report::cell(value(study), unit,
                      at + (source == Source::estimate ? "/estimate/" : "/") + key);
}

std::string RunFigure::heading() const {
  return source == Source::estimate ? label + " (est.)" : label;
}

}  // namespace hdcsim
