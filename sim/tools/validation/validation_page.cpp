// The validation's result as one HTML page: a scatter plot and the points of each table.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "sim/report/markup.hpp"
#include "sim/tools/validation/validation.hpp"

namespace hdcsim {
namespace {

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><title>hdcsim against hardware</title><link rel="icon" href="data:,">
<style>
body { font: 15px/1.4 system-ui, sans-serif; margin: 2em; color: #222 }
main { display: flex; flex-wrap: wrap; gap: 2em } section { width: 380px } h2 { font-size: 17px; margin: 0 }
td, th { padding: 1px 6px; text-align: right; font-size: 12px } td:first-child { text-align: left }
</style></head><body><h1>hdcsim against hardware</h1>
<p>A point on the diagonal has no error. Hollow points are not scored. Hover over one to see which it is.</p><main>
)";

/// Both axes are logarithmic, over the same whole decades.
std::string scatter_plot(const ValidationTable& table) {
  constexpr double kMargin = 55;
  constexpr double kSide = 300;
  double low = INFINITY;
  double high = -INFINITY;
  for (const ValidationPoint& point : table.points) {
    low = std::min(low, std::floor(std::log10(std::min(point.measured, point.simulated))));
    high = std::max(high, std::floor(std::log10(std::max(point.measured, point.simulated))) + 1);
  }
  const auto across = [&](double exponent) {
    return kMargin + kSide * (exponent - low) / (high - low);
  };
  const auto down = [&](double exponent) { return 10 + kSide + kMargin - across(exponent); };
  std::string svg =
      R"(<svg width="380" height="360" font-size="12" text-anchor="middle" role="img">)";
  for (int decade = static_cast<int>(low); decade <= high; ++decade) {
    svg += fmt::format(
        R"(<path d="M{0:.1f} 10v300M55 {1:.1f}h300" stroke="#ddd"/><text x="{0:.1f}" y="326">{2:g}</text>)"
        R"(<text x="50" y="{1:.1f}" dy="4" text-anchor="end">{2:g}</text>)",
        across(decade), down(decade), std::pow(10, decade));
  }
  svg += fmt::format(
      R"svg(<path d="M55 310L355 10" stroke="#888"/><text x="205" y="348">measured {0}</text>)svg"
      R"svg(<text transform="translate(12 160) rotate(-90)">simulated {0}</text>)svg",
      escape_markup(table.unit));
  for (const ValidationPoint& point : table.points) {
    svg += fmt::format(
        R"(<circle cx="{:.1f}" cy="{:.1f}" r="3.5" stroke="#0072b2" fill="{}"><title>{}: {:+.1f}%</title></circle>)",
        across(std::log10(point.measured)), down(std::log10(point.simulated)),
        point.scored ? "#0072b266" : "#fff", escape_markup(point.label), 100 * point.error());
  }
  return svg + "</svg>";
}

}  // namespace

std::string validation_html(const std::vector<ValidationTable>& tables) {
  std::string page(kHead);
  for (const ValidationTable& table : tables) {
    page += fmt::format("<section><h2>{}: {:.1f}% mean error</h2>On {}, {}. Source: {}.\n{}\n",
                        escape_markup(table.name), 100 * table.mean_error(),
                        escape_markup(table.architecture), escape_markup(table.role),
                        escape_markup(table.source), scatter_plot(table));
    page +=
        "<details><summary>Points</summary><table><tr><th></th><th>measured</th><th>simulated</"
        "th><th>error</th></tr>\n";
    for (const ValidationPoint& point : table.points) {
      page += fmt::format("<tr><td>{}</td><td>{:.3f}</td><td>{:.3f}</td><td>{:+.1f}%</td></tr>\n",
                          escape_markup(point.label), point.measured, point.simulated,
                          100 * point.error());
    }
    page += "</table></details></section>\n";
  }
  return page + "</main></body></html>\n";
}

}  // namespace hdcsim
