#include "sim/tools/summary/run_report.hpp"

#include <cctype>
#include <cmath>
#include <ranges>

#include <fmt/core.h>

#include "base/ratio.hpp"
#include "sim/report/numbers.hpp"
#include "sim/run/installation.hpp"
#include "sim/tools/summary/check_text.hpp"
#include "sim/tools/summary/figures.hpp"
#include "sim/tools/summary/run_charts.hpp"

namespace hdcsim {
namespace {

using report::cell;
using report::Report;
using report::Shown;
using report::Table;

/// The program's figures come first, so that they stand in the same place in every mode.
Table launch_table(const Study& study) {
  std::vector<const RunFigure*> figures;
  for (const bool of_program : {true, false}) {
    for (const RunFigure& figure : run_figures()) {
      if ((figure.source == RunFigure::Source::program) == of_program && figure.per_launch &&
          !figure.label.empty() && !figure.value(study).is_null())
        figures.push_back(&figure);
    }
  }
  Table table{.columns = {{"Launch", 16}}};
  for (const RunFigure* figure : figures) {
    std::string heading = figure->heading();
    heading[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(heading[0])));
    table.columns.emplace_back(heading, figure->unit.empty() ? 16 : 10);
  }
  const auto add_row = [&](const std::string& name, const Statistics& statistics) {
    std::vector<report::Cell>& row = table.rows.emplace_back(1, cell(name));
    for (const RunFigure* figure : figures)
      row.push_back(cell(figure->value(study, statistics), figure->unit));
  };
  for (const LaunchResult& launch : study.result.launches) add_row(launch.name, launch.statistics);
  if (table.rows.size() != 1) add_row("total", study.result.total);
  return table;
}

void add_kernels(Report& report, const RunResult& result) {
  constexpr std::size_t kMostShown = 30;
  if (result.kernels.empty()) return;
  report.heading("Kernels");
  Table table{
      fmt::format("Kernels, as {} {}", result.fit.variants.empty() ? "fitted to" : "tuned for",
                  result.fit.machine),
      {"Kernel", "from", "makes", "groups", "threads", "launches", "cycles", "with"}};
  for (const KernelChoice& choice : result.kernels | std::views::take(kMostShown)) {
    table.rows.push_back({cell(choice.kernel), cell(choice.source), cell(choice.result),
                          cell(choice.groups), cell(std::uint64_t{choice.threads}),
                          cell(choice.launches), cell(result.by_kernel.at(choice.kernel).cycles),
                          cell(choice.method)});
  }
  report.add(std::move(table));
  if (result.kernels.size() > kMostShown)
    report.paragraph(fmt::format("The JSON has {} more.", result.kernels.size() - kMostShown));
}

void add_utilisation(Report& report, const Study& study) {
  const Statistics& total = study.result.total;
  report.heading("Unit utilisation");
  Table table{"Unit utilisation", {"Unit", "How many", "Busy"}, Table::Layout::bars};
  for (const auto& [unit, share] : total.utilisation()) {
    table.rows.push_back(
        {cell(unit), cell(total.units.at(unit)), cell(share, "%", "/utilisation/" + unit)});
  }
  report.add(std::move(table));
  if (!study.analysis.profile) return;
  report.add(units_over_time(study));
  add_dram_over_time(report, study);
}

void add_stalls(Report& report, const Study& study) {
  const RunResult& result = study.result;
  const std::uint64_t cores = result.architecture.cores();
  report.heading("Stalls");
  Table table{"Where the cores' cycles went",
              {"Cause", "Core-cycles", "Share", "The core"},
              Table::Layout::bars};
  for (std::size_t cause = 0; cause < causes().size(); ++cause) {
    const std::string name(causes()[cause].name);
    const std::uint64_t cycles = result.total.breakdown[cause];
    if (cycles == 0) continue;
    table.rows.push_back({cell(name), cell(cycles, "", "/breakdown/" + name),
                          cell(ratio(cycles, result.total.cycles * cores), "%"),
                          cell(causes()[cause].description)});
  }
  report.add(std::move(table));
  std::vector<StallBar> bars;
  bars.reserve(result.launches.size());
  for (const LaunchResult& launch : result.launches)
    bars.push_back({launch.name, launch.statistics.breakdown, ratio(1, cores)});
  report.add(
      stall_stacks("Where each launch's cycles went", "Cycles, averaged over the cores", bars));
  if (study.analysis.profile) report.add(causes_over_time("Stalls over time", study));
}

void add_data(Report& report, const DataRead& data) {
  constexpr std::size_t kClassesNamed = 30;
  if (data.parts.empty()) return;
  report.heading("Data");
  Table table{.columns = {"Data", "from", "rows", "features", "labels", "classes"}};
  for (const PartRead& part : data.parts) {
    const std::string at = "/data/" + part.name;
    table.rows.push_back({cell(part.name), cell(part.file.empty() ? "the seed" : part.file),
                          cell(part.rows, "", at + "/rows"),
                          cell(part.features, "", at + "/features"),
                          cell(part.labels.empty() ? "none" : part.labels),
                          cell(part.classes, "", at + "/classes")});
  }
  report.add(std::move(table));
  std::string names;
  for (std::size_t i = 0; i < std::min(data.classes.size(), kClassesNamed); ++i)
    names += (i == 0 ? "" : ", ") + data.classes[i];
  if (data.classes.size() > kClassesNamed)
    names += fmt::format(" and {} more", data.classes.size() - kClassesNamed);
  if (!names.empty()) report.paragraph("Classes, as predictions number them from 0: " + names);
}

/// The text has some figures in its tables already, and lists the others with the metrics.
void add_figures(Report& report, const Study& study) {
  report::Figures tabled;
  report::Figures listed{"Result"};
  for (const RunFigure& figure : run_figures()) {
    if (figure.label.empty() || figure.value(study).is_null()) continue;
    const bool in_table = figure.per_launch || figure.key == "square_mm";
    (in_table ? tabled : listed).items.push_back({figure.heading(), figure.cell(study)});
  }
  tabled.items.push_back({"Check", cell(check_verdict(study.result.check))});
  for (const auto& [name, value] : study.result.metrics) {
    listed.items.push_back({name, cell(value, "", "/metrics/" + name)});
    // Scripts read these lines, so only a count is ever grouped.
    std::string& text = listed.items.back().cell.text;
    if (const auto* real = std::get_if<double>(&value)) text = fmt::format("{:.6g}", *real);
    if (const auto* whole = std::get_if<std::int64_t>(&value); whole != nullptr && *whole < 0)
      text = std::to_string(*whole);
  }
  report.add(std::move(tabled), Shown::on_page);
  if (!listed.items.empty()) report.add(std::move(listed));
}

std::string host_times(const RunResult& result) {
  std::string text = "Host: simulating took " + number_text(result.cpu_seconds, "s");
  if (!result.reference_seconds) return text + ".";
  text += "; the native reference took " + number_text(*result.reference_seconds, "s");
  if (result.total.cycles == 0) return text + ".";
  const double simulated = result.seconds(result.total.cycles);
  const double times = *result.reference_seconds / simulated;
  return fmt::format("{}, {} times the simulated {}.", text,
                     times < 100 ? fmt::format("{:.3g}", times) : number_text(std::round(times)),
                     number_text(simulated, "s"));
}

void add_notes(Report& report, const Study& study) {
  const RunResult& result = study.result;
  for (const std::string& sentence : warnings_of(study)) report.warn(sentence);
  for (const std::string& sentence : notes_of(result)) report.note("Note: " + sentence);
  if (result.uncertainty() > 0) {
    report.note(fmt::format(
        "Note: skipped ahead through {} groups; the figures include an estimate for them, and the "
        "cycles are within {:.2f}%.",
        with_commas(result.total.counters.at("timing.skipped_groups")),
        std::ceil(1e4 * result.uncertainty()) / 100));
  }
  if (result.timed() && !study.analysis.profile) {
    report.note("Note: a run that skips ahead has no profile. --profile simulates every group.",
                Shown::on_page);
  }
  report.note(result.mode == Mode::timing
                  ? "Check: timing mode skips the arithmetic, so nothing was checked."
                  : describe(result.check));
  // With no reference to set against the run, a page can be the same every time.
  report.note(host_times(result), result.reference_seconds ? Shown::everywhere : Shown::in_text);
}

void add_counters(Report& report, const Statistics& total) {
  report.heading("Counters");
  Table table{.columns = {"Counter", "Count"}};
  for (const auto& [key, count] : total.counters) {
    if (count > 0) table.rows.push_back({cell(key), cell(count, "", "/counters/" + key)});
  }
  report.add(std::move(table), Shown::on_page);
}

void add_parameters(Report& report, const char* title, const std::vector<Parameter>& parameters) {
  if (parameters.empty()) return;
  report.heading(title);
  Table table{.columns = {"Parameter", "Value", "Unit", "Meaning"}};
  for (const Parameter& p : parameters)
    table.rows.push_back({cell(p.key), cell(p.text()), cell(p.unit), cell(p.description)});
  report.add(std::move(table), Shown::on_page);
}

}  // namespace

std::vector<std::string> warnings_of(const Study& study) {
  constexpr double kLargeUncertainty = 0.05;
  const RunResult& result = study.result;
  std::vector<std::string> sentences = result.warnings;
  if (result.saturations > 0)
    sentences.push_back("counters saturated " + with_commas(result.saturations) + " times.");
  if (result.uncertainty() > kLargeUncertainty) {
    sentences.push_back(
        fmt::format("skipping groups leaves the cycles uncertain by {:.0f}%. --mode timed "
                    "simulates every group.",
                    std::ceil(100 * result.uncertainty())));
  }
  if (!result.replay_exact) {
    sentences.push_back("this replay is approximate. Timing steered the recorded run, first at " +
                        result.timing_dependence);
  }
  if (study.analysis.die)
    std::ranges::move(physical_warnings(study), std::back_inserter(sentences));
  return sentences;
}

std::vector<std::string> notes_of(const RunResult& result) {
  std::vector<std::string> sentences;
  const Statistics& total = result.total;
  const double idle = ratio(total[cause_named("idle")], total.cycles * result.architecture.cores());
  const std::map<std::string, double> shares = total.utilisation();
  if (result.timed() && !total.counters.empty() &&
      total.count("core.emulated_steps") > total.instructions / 10) {
    sentences.push_back(fmt::format(
        "the cores lack logic that the program uses, and made up for it in {} integer steps.",
        with_commas(total.count("core.emulated_steps"))));
  }
  if (!total.counters.empty() && total.count("encoder.item_bits_fetched") > 0)
    sentences.emplace_back("the encoder cannot hold its items, so it fetches one for each symbol.");
  for (const auto& [unit, name] :
       {std::pair("encoder", "encoder"), {"am", "associative memory"}, {"crossbar", "crossbar"}}) {
    if (const auto share = shares.find(unit); share != shares.end() && share->second == 0)
      sentences.push_back(fmt::format("the program has no work for the {}.", name));
  }
  // Cores may have nothing to do because a unit that they share is full.
  if (idle > 0.5 &&
      std::ranges::none_of(shares, [](const auto& unit) { return unit.second > 0.75; })) {
    sentences.push_back(fmt::format(
        "most of the machine is unused: its cores have no thread awake in {:.0f}% of their cycles.",
        100 * idle));
  }
  // A unit that has parts, such as cells, may be busy while most of those are not.
  for (const auto& [name, share] : shares) {
    const std::size_t dot = name.find('.');
    const auto unit = shares.find(name.substr(0, dot));
    if (unit == shares.end() || unit->second < 0.25 || share >= unit->second / 4) continue;
    sentences.push_back(
        fmt::format("most of the {} unit is unused: it is busy in {:.0f}% of the cycles, but its "
                    "{} in {:.2g}%. "
                    "The program's work does not fill it.",
                    unit->first, 100 * unit->second, name.substr(dot + 1), 100 * share));
  }
  return sentences;
}

Report run_report(const Study& study) {
  const auto& [result, analysis] = study;
  const Architecture& machine = result.architecture;
  Report report{result.workload, "values only", version()};
  if (result.timed()) {
    report.title += " on " + machine.name;
    report.subtitle = fmt::format("{} core{} at {} GHz", machine.cores(),
                                  machine.cores() == 1 ? "" : "s", machine.real("clock_ghz"));
  }
  report.paragraph(report.title + (result.timed() ? ": " : ", ") + report.subtitle, Shown::in_text);
  report.heading("Launches");
  report.add(launch_table(study));
  if (result.timed()) add_kernels(report, result);
  if (result.total.cycles > 0) {
    add_utilisation(report, study);
    add_stalls(report, study);
  }
  if (analysis.die) add_cost(report, study);
  if (analysis.profile) add_profile(report, study);
  add_data(report, result.data);
  add_figures(report, study);
  add_notes(report, study);
  if (result.timed()) add_counters(report, result.total);
  add_parameters(report, "Workload", result.parameters);
  if (result.timed()) add_parameters(report, "Architecture", machine.parameters());
  report.data = run_json(study);
  report.data["host"] = host_json(result);
  return report;
}

}  // namespace hdcsim
