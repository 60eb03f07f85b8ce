// The section of a run's report on its energy, and on its machine's area and clock.
#include <fmt/core.h>

#include "base/ratio.hpp"
#include "sim/report/numbers.hpp"
#include "sim/tools/summary/run_report.hpp"

namespace hdcsim {
namespace {

std::string clock_limit(const Die& die) {
  const DieUnit& unit = die.slowest_unit();
  return fmt::format("{} at {} V allows {}, limited by {} ({})", die.technology, die.volts,
                     number_text(die.max_clock_ghz() * 1e9, "Hz"), unit.name, unit.slowest);
}

}  // namespace

void add_cost(report::Report& report, const Study& study) {
  using report::cell;
  const Die& die = study.analysis.die.value();
  const Statistics& run = study.result.total;
  const double joules = die.joules(run);
  const double area = die.total(&DieUnit::square_mm);
  report.heading("Energy and area");
  report::Table table{fmt::format("Estimates at {}: {} on {}", die.technology,
                                  number_text(joules, "J"), number_text(area, "mm2")),
                      {"Unit", "Energy", "Share", "Area", "Share"}};
  for (const DieUnit& unit : die.units) {
    const double own = die.joules(run, unit);
    if (own == 0 && unit.square_mm == 0) continue;
    const std::string at = "/estimate/units/" + unit.name;
    table.rows.push_back(
        {cell(unit.name), cell(own, "J", at + "/joules"), cell(ratio(own, joules), "%"),
         cell(unit.square_mm, "mm2", at + "/square_mm"), cell(ratio(unit.square_mm, area), "%")});
  }
  report.add(std::move(table));
  std::string words = fmt::format("Leakage is {:.0f}% of the energy. {}.",
                                  100 * ratio(die.leakage_joules(run), joules), clock_limit(die));
  const Query& query = study.analysis.query;
  const double rate = study.result.architecture.real("power.sample_rate_hz");
  if (study.result.architecture.choice("global.model") == "host")
    words += " The area leaves out the host's memory.";
  if (query.known && (query.counted || rate > 0)) {
    words +=
        fmt::format("\nA query takes {} and {}: {} {}.", number_text(query.seconds, "s"),
                    number_text(query.joules, "J"), number_text(query.watts, "W"),
                    rate > 0 && query.keeps_up ? "at " + number_text(rate, "Hz") : "with no pause");
  }
  report.paragraph(words);
}

std::vector<std::string> physical_warnings(const Study& study) {
  const Die& die = study.analysis.die.value();
  std::vector<std::string> sentences = idealised_in(study.result.architecture);
  if (!die.meets_clock()) {
    sentences.push_back(fmt::format("the machine misses its clock of {}: {}.",
                                    number_text(die.clock_ghz * 1e9, "Hz"), clock_limit(die)));
  }
  if (!study.analysis.query.known && study.result.architecture.real("power.sample_rate_hz") > 0)
    sentences.emplace_back(
        "a trace does not say how many queries it has, so the sample rate is unchecked.");
  if (!study.analysis.query.keeps_up) {
    sentences.push_back(
        fmt::format("the machine misses its sample rate of {}: a query takes {}.",
                    number_text(study.result.architecture.real("power.sample_rate_hz"), "Hz"),
                    number_text(study.analysis.query.seconds, "s")));
  }
  return sentences;
}

}  // namespace hdcsim
