#include "sim/tools/summary/run_page.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/ratio.hpp"
#include "sim/tools/summary/reports.hpp"
#include "sim/tools/summary/run_charts.hpp"
#include "sim/tools/summary/tables.hpp"

namespace hdcsim {
namespace {

using html::Page;

void add_summary(Page& page, const Study& study) {
  const auto& [result, analysis] = study;
  std::vector<html::Headline> figures;
  if (const std::optional<Estimate>& cost = analysis.estimate) {
    figures = {{"Cycles", html::count(result.total.cycles, "/cycles")},
               {"Time", time_cell(result.seconds(result.total.cycles), "/seconds")},
               {"Energy (estimate)", energy_cell(cost->joules, "/estimate/joules")},
               {"Area (estimate)", area_cell(cost->square_mm, "/estimate/square_mm")}};
  }
  figures.push_back({"Instructions", html::count(result.total.instructions, "/instructions")});
  figures.push_back({"Check", html::text(check_text(result.check))});
  page.headlines(figures);
  figures.clear();
  for (const auto& [name, value] : result.metrics)
    figures.push_back({name, metric_cell(name, value, "")});
  if (result.reference_seconds) {
    figures.push_back({"Native reference on the host",
                       time_cell(*result.reference_seconds, "/host/reference_seconds")});
  }
  if (!figures.empty()) page.headlines(figures);
  for (const Mismatch& mismatch : result.check.mismatches)
    page.paragraph("Wrong result: " + describe(mismatch) + ".");
  if (result.saturations > 0)
    page.paragraph(fmt::format("Counters saturated {} times.", with_commas(result.saturations)));
  if (result.timed() && !analysis.profile) {
    page.paragraph(
        "Timing mode skipped ahead, so the figures include an estimate for some groups, and there "
        "is no profile. --profile simulates them all.");
  }
  if (!result.replay_exact) {
    page.paragraph("This replay is approximate. Timing steered the recorded run, first at " +
                   result.timing_dependence);
  }
}

void add_stalls(Page& page, const RunResult& result) {
  page.heading("Stalls");
  std::vector<StallBar> bars;
  bars.reserve(result.launches.size());
  for (const LaunchResult& launch : result.launches)
    bars.push_back(
        {launch.name, launch.statistics.breakdown, ratio(1, result.architecture.cores())});
  page.chart(
      stall_stacks("Where each launch's cycles went", "Cycles, averaged over the cores", bars));
  html::Table by_cause{{"Cause", "Core-cycles", "Share", "The core"}};
  for (std::size_t cause = 0; cause < causes().size(); ++cause) {
    const std::string name(causes()[cause].name);
    const std::uint64_t cycles = result.total.breakdown[cause];
    if (cycles == 0) continue;
    by_cause.rows.push_back({html::text(name), html::count(cycles, "/breakdown/" + name),
                             html::share(ratio(cycles, sum(result.total.breakdown))),
                             html::text(std::string(causes()[cause].description))});
  }
  page.table(by_cause);
}

void add_limits(Page& page, const Study& study) {
  page.heading("Limits");
  if (study.analysis.limits) {
    page.paragraph("Each row is the run simulated again with one resource made ideal.");
    page.table(limits_table(*study.analysis.limits, ""));
  } else {
    page.paragraph("--profile adds the speed-up from making each resource ideal.");
  }
  add_roofline(page, {&study});
}

void add_utilisation(Page& page, const Study& study) {
  const Statistics& total = study.result.total;
  page.heading("Utilisation");
  page.chart(causes_over_time("Stalls over time", study));
  page.chart(units_over_time(study));
  if (total.counters.at("dram.busy_cycles") > 0) page.chart(dram_over_time(study));
  html::Table units{{"Unit", "How many", "Busy"}};
  for (const auto& [unit, share] : total.utilisation()) {
    units.rows.push_back({html::text(unit), html::count(total.units.at(unit)),
                          html::share(share, "/utilisation/" + unit)});
  }
  page.table(units);
}

void add_banks(Page& page, const Profile& profile) {
  if (std::ranges::all_of(profile.banks.words, std::logical_not{})) return;
  page.heading("Banks");
  page.chart(bank_map("Words asked of each bank of shared memory", profile, &BankCounts::words),
             "By source line, over all clusters. DMA copies are left out.");
  if (std::ranges::all_of(profile.banks.conflicts, std::logical_not{}))
    return page.paragraph("No access had a bank conflict.");
  page.chart(bank_map("Conflicts in each bank", profile, &BankCounts::conflicts),
             "Words that waited because their access asked more of their bank than an even share.");
}

void add_source(Page& page, const Study& study, const Profile& profile) {
  constexpr std::size_t kMostLines = 2000;
  page.heading("Source");
  page.paragraph(
      "A stall belongs to the instruction that waited. A line that uses a macro counts all of it, "
      "and the macro's lines stand under it. Point at a line to see it whole.");
  if (profile.lines.size() > kMostLines) {
    page.paragraph(fmt::format("These are the {} with the most cycles, of {} lines.",
                               with_commas(kMostLines), with_commas(profile.lines.size())));
  }
  page.table(source_table(study, kMostLines, ""));
}

void add_cost(Page& page, const Estimate& estimate) {
  page.heading("Energy and area");
  page.paragraph(fmt::format(
      "Estimates from activity counts and the technology table {}. They rank machines, and do not "
      "predict silicon. Leakage is {:.0f}% of the energy.",
      estimate.technology, 100 * ratio(estimate.leakage_joules, estimate.joules)));
  page.table(cost_table(estimate, ""));
}

void add_counters(Page& page, const Statistics& total) {
  page.heading("Counters");
  html::Table table{{"Counter", "Count"}};
  for (const auto& [key, count] : total.counters) {
    if (count > 0) table.rows.push_back({html::text(key), html::count(count, "/counters/" + key)});
  }
  page.table(table);
}

void add_parameters(Page& page, std::string_view title, const std::vector<Parameter>& parameters) {
  if (parameters.empty()) return;
  page.heading(title);
  html::Table table{{"Parameter", "Value", "Unit", "Meaning"}};
  for (const Parameter& parameter : parameters) {
    table.rows.push_back({html::text(parameter.key), html::text(parameter.text()),
                          html::text(parameter.unit), html::text(parameter.description)});
  }
  page.table(table);
}

}  // namespace

std::string run_page(const Study& study) {
  const auto& [result, analysis] = study;
  const Architecture& machine = result.architecture;
  Page page = result.timed()
                  ? Page(result.workload + " on " + machine.name,
                         fmt::format("{} core{} at {} GHz", machine.cores(),
                                     machine.cores() == 1 ? "" : "s", machine.real("clock_ghz")))
                  : Page(result.workload, "Values only, with no machine");
  add_summary(page, study);
  if (result.total.cycles > 0) add_stalls(page, result);
  if (result.total.cycles > 0 && analysis.profile) {
    add_limits(page, study);
    add_utilisation(page, study);
    add_banks(page, *analysis.profile);
    add_source(page, study, *analysis.profile);
  }
  if (analysis.estimate) add_cost(page, *analysis.estimate);
  if (result.timed()) add_counters(page, result.total);
  add_parameters(page, "Workload", result.parameters);
  if (result.timed()) add_parameters(page, "Architecture", machine.parameters());
  return page.html();
}

}  // namespace hdcsim
