#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/tools/summary/reports.hpp"
#include "sim/tools/summary/tables.hpp"

namespace hdcsim {
namespace {

using Shares = std::vector<std::pair<std::string, double>>;

/// Bars, the largest first, without those that are zero.
std::string share_table(std::string_view title, Shares shares) {
  constexpr double kBarWidth = 40;
  std::ranges::stable_sort(shares, std::greater{}, &Shares::value_type::second);
  std::string text = fmt::format("\n{}\n", title);
  for (const auto& [name, share] : shares) {
    if (share == 0) continue;
    const auto bar = static_cast<std::size_t>(std::min(share, 1.0) * kBarWidth);
    text += fmt::format("  {:<16}{:>6.1f}%{}{}\n", name, 100 * share, bar > 0 ? "  " : "",
                        std::string(bar, '#'));
  }
  return text;
}

std::string launch_table(const RunResult& result) {
  std::size_t width = 16;
  for (const LaunchResult& launch : result.launches) width = std::max(width, launch.name.size());
  const auto row = [&](std::string_view name, const Statistics& statistics) {
    std::string line =
        fmt::format("  {:<{}}{:>18}", name, width, with_commas(statistics.instructions));
    if (result.timed())
      line += fmt::format("{:>18}{:>12}", with_commas(statistics.cycles),
                          duration_text(result.seconds(statistics.cycles)));
    return line + "\n";
  };
  std::string text = fmt::format("\n{:<{}}{:>18}", "Launch", width + 2, "instructions");
  text += result.timed() ? fmt::format("{:>18}{:>12}\n", "cycles", "time") : "\n";
  for (const LaunchResult& launch : result.launches) text += row(launch.name, launch.statistics);
  return result.launches.size() == 1 ? text : text + row("total", result.total);
}

std::string cycle_tables(const RunResult& result) {
  const auto core_cycles = static_cast<double>(result.total.cycles * result.architecture.cores());
  Shares by_cause;
  for (std::size_t i = 0; i < causes().size(); ++i) {
    by_cause.emplace_back(causes()[i].name,
                          static_cast<double>(result.total.breakdown[i]) / core_cycles);
  }
  const std::map<std::string, double> units = result.total.utilisation();
  return share_table("Unit utilisation", {units.begin(), units.end()}) +
         share_table("Where the cores' cycles went", by_cause);
}

std::string metric_text(const Constant& value) {
  if (const auto* real = std::get_if<double>(&value)) return fmt::format("{:.6g}", *real);
  if (const auto* integer = std::get_if<std::int64_t>(&value)) {
    return *integer < 0 ? std::to_string(*integer) : with_commas(*integer);
  }
  return std::get<std::string>(value);
}

std::string outcome(const RunResult& result) {
  std::string text = result.metrics.empty() ? "" : "\nResult\n";
  std::size_t width = 15;
  for (const auto& [name, value] : result.metrics) width = std::max(width, name.size());
  for (const auto& [name, value] : result.metrics)
    text += fmt::format("  {:<{}} {}\n", name, width, metric_text(value));
  text += "\n";
  if (result.saturations > 0)
    text += fmt::format("Note: counters saturated {} times.\n", with_commas(result.saturations));
  if (!result.replay_exact) {
    text += fmt::format(
        "Note: this replay is approximate. Timing steered the recorded run, first at\n  {}\n",
        result.timing_dependence);
  }
  if (result.mode == Mode::timing) {
    const auto skipped = result.total.counters.find("timing.skipped_groups");
    if (skipped != result.total.counters.end() && skipped->second > 0)
      text += fmt::format(
          "Note: skipped ahead through {} groups; the figures include an estimate for them.\n",
          with_commas(skipped->second));
    return text + "Check: timing mode skips the arithmetic, so nothing was checked.\n";
  }
  return text + check_lines(result.check);
}

std::string host_times(const RunResult& result) {
  std::string text = fmt::format("Host: simulating took {}", duration_text(result.cpu_seconds));
  if (result.reference_seconds) {
    text += fmt::format("; the native reference took {}", duration_text(*result.reference_seconds));
    if (result.total.cycles > 0) {
      const double simulated = result.seconds(result.total.cycles);
      const double times = *result.reference_seconds / simulated;
      text +=
          fmt::format(", {} times the simulated {}",
                      times < 100 ? fmt::format("{:.3g}", times) : with_commas(std::llround(times)),
                      duration_text(simulated));
    }
  }
  return text + ".\n";
}

}  // namespace

std::string with_commas(std::uint64_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, 1, ',');
  return digits;
}

std::string duration_text(double seconds) {
  for (const std::string_view unit : {"s", "ms", "us"}) {
    if (seconds >= 1) return fmt::format("{:.2f} {}", seconds, unit);
    seconds *= 1000;
  }
  return fmt::format("{:.2f} ns", seconds);
}

std::string describe(const Mismatch& mismatch) {
  std::string text =
      fmt::format("buffer '{}' differs in {} element{}, first at index {}: expected {}, actual {}",
                  mismatch.buffer, with_commas(mismatch.count), mismatch.count == 1 ? "" : "s",
                  mismatch.index, mismatch.expected, mismatch.actual);
  if (!mismatch.writer) return mismatch.written.has_value() ? text + "; nothing wrote it" : text;
  const auto& [launch, group, thread, source] = *mismatch.writer;
  text += "; last written by " + describe_thread({.name = launch}, group, thread);
  for (const Origin& origin : source) {
    text += fmt::format("{} {}:{} ({})", &origin == source.data() ? " at" : ", from", origin.file,
                        origin.line, origin.text);
  }
  return text;
}

std::string check_lines(const CheckResult& check) {
  if (!check.passed()) return "Check: nothing was checked.\n";
  if (check.mismatches.empty()) {
    return fmt::format("Check: passed; {} {} the reference.\n", fmt::join(check.buffers, ", "),
                       check.buffers.size() == 1 ? "matches" : "match");
  }
  std::string text;
  for (const Mismatch& mismatch : check.mismatches)
    text += fmt::format("Check: FAILED; {}.\n", describe(mismatch));
  return text;
}

std::string text_report(const Study& study) {
  const auto& [result, analysis] = study;
  const Architecture& machine = result.architecture;
  std::string text =
      result.timed()
          ? fmt::format("{} on {}: {} core{} at {} GHz\n", result.workload, machine.name,
                        machine.cores(), machine.cores() == 1 ? "" : "s", machine.real("clock_ghz"))
          : fmt::format("{}, values only\n", result.workload);
  text += launch_table(result);
  if (result.total.cycles > 0) text += cycle_tables(result);
  if (analysis.estimate) text += cost_text(*analysis.estimate);
  return text + profile_text(study) + outcome(result) + host_times(result);
}

}  // namespace hdcsim
