// The sections of a run's report that come from its profile: source lines, banks and limits.
#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include "base/ratio.hpp"
#include "sim/report/numbers.hpp"
#include "sim/tools/summary/run_charts.hpp"
#include "sim/tools/summary/run_report.hpp"

namespace hdcsim {
namespace {

using report::cell;
using report::Report;
using report::Shown;
using report::Table;

/// "shared_memory 61%, scalar 12%": a line's two largest stalls, as shares of its cycles.
std::string main_stalls(const Breakdown& breakdown) {
  constexpr double kLeastShown = 0.05;
  Breakdown stalls = breakdown;
  stalls[static_cast<std::size_t>(cause_named("issue"))] = 0;
  std::string words;
  for (int shown = 0; shown < 2; ++shown) {
    const auto cause = static_cast<std::size_t>(std::ranges::max_element(stalls) - stalls.begin());
    const double share = ratio(std::exchange(stalls[cause], 0), sum(breakdown));
    if (share < kLeastShown) break;
    words += fmt::format("{}{} {:.0f}%", shown > 0 ? ", " : "", causes()[cause].name, 100 * share);
  }
  return words;
}

/// A line of source without its comment or its alignment, for a narrow column.
std::string statement(const std::string& source) {
  constexpr std::size_t kLongest = 44;
  std::string words;
  for (const char c : source.substr(0, source.find_first_of(";#"))) {
    const bool blank = c == ' ' || c == '\t';
    const bool starts_character = (static_cast<unsigned char>(c) & 0xC0U) != 0x80;
    if (words.size() >= kLongest && starts_character) return words + "...";
    if (!blank || !words.ends_with(' ')) words += blank ? ' ' : c;
  }
  return words;
}

/// The `most` lines with the most cycles, in the order of the source.
Table source_table(const Study& study, std::size_t most) {
  const std::vector<ProfiledLine>& lines = study.analysis.profile->lines;
  std::vector<std::size_t> order(lines.size());
  std::iota(order.begin(), order.end(), 0);
  // A line has at least the cycles of those under it and comes before them, so none is kept
  // without the one that used its macro.
  std::ranges::stable_sort(order, std::greater{},
                           [&](std::size_t line) { return sum(lines[line].breakdown); });
  order.resize(std::min(order.size(), most));
  std::ranges::sort(order);
  Table table{"The lines with the most cycles; a macro's lines stand under its use",
              {"Line", "Source", "Share", "Core-cycles", "Instructions", "Conflict passes",
               "Energy", "Main stalls"}};
  for (const std::size_t index : order) {
    const ProfiledLine& line = lines[index];
    const std::string at = fmt::format("/profile/lines/{}", index);
    table.rows.push_back({cell(line.place()), source_cell(line),
                          cell(ratio(sum(line.breakdown), sum(study.result.total.breakdown)), "%"),
                          cell(sum(line.breakdown), "", at + "/cycles"),
                          cell(line.instructions, "", at + "/instructions"),
                          cell(line.conflict_passes, "", at + "/conflict_passes"),
                          cell(line.joules, "J", at + "/joules"),
                          cell(main_stalls(line.breakdown))});
  }
  return table;
}

void add_source(Report& report, const Study& study) {
  constexpr std::size_t kLinesInText = 16;
  constexpr std::size_t kLinesOnPage = 2000;
  const std::size_t lines = study.analysis.profile->lines.size();
  report.heading("Source");
  if (study.analysis.limits) report.add(source_table(study, kLinesInText), Shown::in_text);
  report.add(source_table(study, kLinesOnPage), Shown::on_page);
  report.paragraph(
      fmt::format("These are {} of the {} lines that ran. A stall belongs to the instruction that "
                  "waited, and a line that uses a macro counts all of it. Point at a line to see "
                  "it whole.",
                  with_commas(std::min(lines, kLinesOnPage)), with_commas(lines)),
      Shown::on_page);
}

std::string conflicts_text(std::vector<std::uint64_t> conflicts) {
  constexpr std::size_t kBanksShown = 4;
  const auto total = std::accumulate(conflicts.begin(), conflicts.end(), std::uint64_t{0});
  std::string words = fmt::format("Bank conflicts held up {} words, most in", with_commas(total));
  for (std::size_t shown = 0; shown < kBanksShown; ++shown) {
    const auto worst = std::ranges::max_element(conflicts);
    if (*worst == 0) break;
    words += fmt::format("{} bank {} ({})", shown > 0 ? "," : "", worst - conflicts.begin(),
                         number_text(ratio(std::exchange(*worst, 0), total), "%"));
  }
  return words + ".";
}

void add_banks(Report& report, const Analysis& analysis) {
  const Profile& profile = *analysis.profile;
  if (std::ranges::all_of(profile.banks.words, std::logical_not{})) return;
  report.heading("Banks");
  report.add(bank_map("Words asked of each bank of shared memory", profile, &BankCounts::words),
             "By source line, over all clusters. DMA copies are left out.");
  if (std::ranges::all_of(profile.banks.conflicts, std::logical_not{}))
    return report.paragraph("No access had a bank conflict.", Shown::on_page);
  report.paragraph(conflicts_text(profile.banks.conflicts),
                   analysis.limits ? Shown::everywhere : Shown::on_page);
  report.add(bank_map("Conflicts in each bank", profile, &BankCounts::conflicts),
             "Words that waited because their access asked more of their bank than an even share.");
}

Table limits_table(const std::vector<Limit>& limits) {
  Table table{"What limits the run, found by simulating it with one resource made ideal",
              {"Made ideal", "Cycles", "Speed-up", "Meaning"}};
  for (const Limit& limit : limits) {
    const std::string at = fmt::format("/profile/limits/{}", table.rows.size());
    table.rows.push_back({cell(limit.resource), cell(limit.cycles, "", at + "/cycles"),
                          cell(limit.speedup, "x", at + "/speedup"), cell(limit.description)});
  }
  return table;
}

}  // namespace

void add_profile(Report& report, const Study& study) {
  add_source(report, study);
  add_banks(report, study.analysis);
  report.heading("Limits");
  if (study.analysis.limits) {
    report.add(limits_table(*study.analysis.limits));
  } else {
    report.paragraph("--profile adds the speed-up from making each resource ideal.",
                     Shown::on_page);
  }
  add_roofline(report, {&study});
}

report::Cell source_cell(const ProfiledLine& line) {
  return {.text = std::string(std::size_t{2} * line.depth, ' ') + statement(line.text),
          .tip = line.text,
          .code = true};
}

}  // namespace hdcsim
