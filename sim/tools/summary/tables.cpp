#include "sim/tools/summary/tables.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/largest_first.hpp"
#include "base/ratio.hpp"
#include "sim/run/energy.hpp"
#include "sim/tools/summary/reports.hpp"

namespace hdcsim {
namespace {

using html::Cell;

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

std::string conflicts_text(const Profile& profile) {
  constexpr std::size_t kBanksShown = 4;
  std::vector<std::uint64_t> conflicts = profile.banks.conflicts;
  const auto total = std::accumulate(conflicts.begin(), conflicts.end(), std::uint64_t{0});
  if (total == 0) return "";
  std::string words = fmt::format("\nBank conflicts held up {} words, most in", with_commas(total));
  for (std::size_t shown = 0; shown < kBanksShown; ++shown) {
    const auto worst = std::ranges::max_element(conflicts);
    if (*worst == 0) break;
    words += fmt::format("{} bank {} ({:.1f}%)", shown > 0 ? "," : "", worst - conflicts.begin(),
                         100 * ratio(std::exchange(*worst, 0), total));
  }
  return words + ".\n";
}

}  // namespace

Cell time_cell(double seconds, std::string pointer) {
  return {(seconds < 0 ? "-" : "") + duration_text(std::abs(seconds)), seconds, std::move(pointer)};
}
Cell energy_cell(double joules, std::string pointer) {
  return {energy_text(joules), joules, std::move(pointer)};
}
Cell area_cell(double square_mm, std::string pointer) {
  return {area_text(square_mm), square_mm, std::move(pointer)};
}
Cell speedup_cell(double speedup, std::string pointer) {
  const bool two_places_do = speedup >= 0.1;
  return {two_places_do ? fmt::format("{:.2f}x", speedup) : fmt::format("{:.2g}x", speedup),
          speedup, std::move(pointer)};
}

Cell metric_cell(const std::string& name, const Constant& value, const std::string& at) {
  if (const auto* words = std::get_if<std::string>(&value)) return html::text(*words);
  const auto* real = std::get_if<double>(&value);
  return html::number(real != nullptr ? *real : static_cast<double>(std::get<std::int64_t>(value)),
                      at + "/metrics/" + name);
}

Cell source_cell(const ProfiledLine& line) {
  Cell cell = html::code(std::string(std::size_t{2} * line.depth, ' ') + statement(line.text));
  cell.tip = line.text;
  return cell;
}

std::string check_text(const CheckResult& check) {
  if (!check.passed()) return "not checked";
  return check.mismatches.empty() ? "passed" : "FAILED";
}

html::Table cost_table(const Estimate& estimate, const std::string& at) {
  html::Table table{{"Unit", "Energy", "Share", "Area", "Share"}};
  for (const UnitEstimate& unit : estimate.units) {
    if (unit.joules == 0 && unit.square_mm == 0) continue;
    const std::string place = at + "/estimate/units/" + unit.name;
    table.rows.push_back({html::text(unit.name), energy_cell(unit.joules, place + "/joules"),
                          html::share(ratio(unit.joules, estimate.joules)),
                          area_cell(unit.square_mm, place + "/square_mm"),
                          html::share(ratio(unit.square_mm, estimate.square_mm))});
  }
  return table;
}

html::Table limits_table(const std::vector<Limit>& limits, const std::string& at) {
  html::Table table{{"Made ideal", "Cycles", "Speed-up", "Meaning"}};
  for (const Limit& limit : limits) {
    const std::string place = fmt::format("{}/profile/limits/{}", at, table.rows.size());
    table.rows.push_back({html::text(limit.resource), html::count(limit.cycles, place + "/cycles"),
                          speedup_cell(limit.speedup, place + "/speedup"),
                          html::text(limit.description)});
  }
  return table;
}

std::vector<std::size_t> hottest_lines(const Profile& profile, std::size_t most) {
  std::vector<std::size_t> order(profile.lines.size());
  std::iota(order.begin(), order.end(), 0);
  // A line has at least the cycles of those under it, and comes before them.
  sort_largest_first(order, [&](std::size_t line) { return sum(profile.lines[line].breakdown); });
  order.resize(std::min(order.size(), most));
  std::ranges::sort(order);
  return order;
}

html::Table source_table(const Study& study, std::size_t most, const std::string& at) {
  const Profile& profile = study.analysis.profile.value();
  const std::uint64_t core_cycles = sum(study.result.total.breakdown);
  html::Table table{
      {"Line", "Source", "Share", "Core-cycles", "Instructions", "Conflict passes", "Main stalls"}};
  for (const std::size_t index : hottest_lines(profile, most)) {
    const ProfiledLine& line = profile.lines[index];
    const std::string place = fmt::format("{}/profile/lines/{}", at, index);
    table.rows.push_back({html::text(line.place()), source_cell(line),
                          html::share(ratio(sum(line.breakdown), core_cycles)),
                          html::count(sum(line.breakdown), place + "/cycles"),
                          html::count(line.instructions, place + "/instructions"),
                          html::count(line.conflict_passes, place + "/conflict_passes"),
                          html::text(main_stalls(line.breakdown))});
  }
  return table;
}

std::string table_text(const html::Table& table) {
  std::vector<std::string> lines(table.rows.size() + 1);
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    std::size_t width = table.columns[column].size();
    bool numeric = false;
    for (const std::vector<Cell>& row : table.rows) {
      width = std::max(width, row.at(column).text.size());
      numeric = numeric || row[column].value.has_value();
    }
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const std::string& words = i == 0 ? table.columns[column] : table.rows[i - 1][column].text;
      lines[i] +=
          numeric ? fmt::format("  {:>{}}", words, width) : fmt::format("  {:<{}}", words, width);
    }
  }
  std::string text;
  for (const std::string& line : lines)
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  return text;
}

std::string cost_text(const Estimate& estimate) {
  return fmt::format("\nEstimates at {}: {} on {}\n{}", estimate.technology,
                     energy_text(estimate.joules), area_text(estimate.square_mm),
                     table_text(cost_table(estimate, "")));
}

std::string profile_text(const Study& study) {
  constexpr std::size_t kLinesShown = 16;
  if (!study.analysis.limits || !study.analysis.profile) return "";
  return "\nThe lines with the most cycles; a macro's lines stand under its use\n" +
         table_text(source_table(study, kLinesShown, "")) +
         conflicts_text(*study.analysis.profile) +
         "\nWhat limits the run, found by simulating it with one resource made ideal\n" +
         table_text(limits_table(*study.analysis.limits, ""));
}

}  // namespace hdcsim
