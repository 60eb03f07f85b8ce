#include "sim/report/charts.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include <fmt/core.h>

#include "sim/report/numbers.hpp"
#include "sim/report/svg.hpp"

namespace hdcsim::report {
namespace {

using Anchor = Canvas::Anchor;
using Mark = Series::Mark;

bool fits(const Axis& axis, double value) {
  constexpr double kLargest = 1e100;  // leaves room to round a range outwards
  return std::abs(value) < kLargest && (!axis.logarithmic || value > 1 / kLargest);
}

/// From pale to dark blue, so that lightness alone carries the value.
std::string heat(double fraction) {
  const auto channel = [&](double pale, double dark) {
    return std::lround(std::lerp(pale, dark, fraction));
  };
  return fmt::format("#{:02x}{:02x}{:02x}", channel(240, 8), channel(245, 48), channel(250, 107));
}

}  // namespace

std::string colour(std::size_t index) {
  // Okabe and Ito's seven, then Paul Tol's muted set.
  constexpr std::array kColours{"#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9",
                                "#f0e442", "#332288", "#882255", "#999933", "#44aa99", "#aa4499",
                                "#117733", "#ddcc77", "#cc6677", "#88ccee"};
  return kColours[index % kColours.size()];
}

Chart plot(const std::string& title, const Axis& x, const Axis& y,
           const std::vector<Series>& series) {
  constexpr double kLeft = 84;
  constexpr double kBottom = 330;
  std::vector<Series> shown = series;
  std::vector<double> xs;
  std::vector<double> ys;
  for (Series& one : shown) {
    std::erase_if(one.points, [&](const Point& p) { return !fits(x, p.x) || !fits(y, p.y); });
    for (const Point& point : one.points) {
      xs.push_back(point.x);
      ys.push_back(point.y);
    }
  }
  std::erase_if(shown, [](const Series& one) { return one.points.empty(); });
  const Scale across(x, xs, kLeft, Canvas::kRight);
  const Scale up(y, ys, kBottom, Canvas::kTop);
  Canvas canvas(title);
  canvas.vertical_axis(up, y.label, kLeft);
  canvas.horizontal_axis(across, x.label, kBottom);
  std::vector<LegendEntry> legend;
  for (auto& [name, mark, paint, points] : shown) {
    for (Point& point : points) point = {across(point.x), up(point.y), point.tip};
    if (mark == Mark::area) {
      points.push_back({points.back().x, kBottom});
      points.push_back({points.front().x, kBottom});
    }
    canvas.draw(mark, paint, points);
    legend.push_back({name, mark, paint});
  }
  canvas.legend(legend);
  return canvas.finish(kBottom);
}

Chart pareto_plot(const std::string& title, const Axis& x, const Axis& y,
                  const std::vector<Design>& designs) {
  std::array<std::vector<Point>, 3> by_standing;
  for (const Design& design : designs) {
    if (fits(x, design.point.x) && fits(y, design.point.y))
      by_standing[static_cast<std::size_t>(design.standing)].push_back(design.point);
  }
  auto& [front, dominated, excluded] = by_standing;
  std::ranges::sort(front, {}, [](const Point& p) { return std::tie(p.x, p.y, p.tip); });
  // A front over more than these two measures is no curve here, and a line would mislead.
  const bool curve = std::ranges::is_sorted(front, std::less{}, &Point::y) ||
                     std::ranges::is_sorted(front, std::greater{}, &Point::y);
  std::vector<Point> joined;
  for (std::size_t i = 0; curve && i < front.size(); ++i)
    joined.push_back({front[i].x, front[i].y});
  return plot(title, x, y,
              {{"Breaks a constraint", Mark::ring, "#888888", excluded},
               {"Dominated", Mark::dot, colour(0), dominated},
               {"", Mark::dashes, colour(1), joined},
               {"Pareto front", Mark::diamond, colour(1), front}});
}

Chart stacked_bars(const std::string& title, const std::string& axis_label,
                   const std::vector<std::string>& bars, const std::vector<Layer>& layers) {
  constexpr double kRoomForTotal = 56;
  const double pitch = bars.size() > 6 ? 24 : 40;
  const double bottom = Canvas::kTop + pitch * static_cast<double>(bars.size());
  std::vector<double> totals(bars.size());
  std::vector<LegendEntry> legend;
  for (const Layer& layer : layers) {
    for (std::size_t bar = 0; bar < bars.size(); ++bar) totals[bar] += layer.values.at(bar);
    if (std::ranges::any_of(layer.values, [](double value) { return value > 0; }))
      legend.push_back({layer.name, Mark::area, layer.colour});
  }
  Canvas canvas(title);
  const Scale scale({.from_zero = true}, totals, canvas.row_names(bars, pitch),
                    Canvas::kRight - kRoomForTotal);
  canvas.horizontal_axis(scale, axis_label, bottom);
  for (std::size_t bar = 0; bar < bars.size(); ++bar) {
    const double middle = Canvas::kTop + pitch * (static_cast<double>(bar) + 0.5);
    double start = 0;
    for (const Layer& layer : layers) {
      const double value = layer.values[bar];
      if (value <= 0) continue;
      std::string tip = bars[bar] + "\n" + number_text(value);
      if (layers.size() > 1)
        tip += fmt::format(" {} ({:.1f}%)", layer.name, 100 * value / totals[bar]);
      canvas.box(scale(start), middle - 0.35 * pitch, scale(start + value) - scale(start),
                 0.7 * pitch, layer.colour, tip);
      start += value;
    }
    canvas.label(scale(start) + 5, middle, number_text(start), Anchor::start);
  }
  canvas.legend(legend);
  return canvas.finish(bottom);
}

Chart heat_map(const std::string& title, const std::string& column_label,
               const std::string& value_label, const std::vector<HeatRow>& rows) {
  constexpr double kPitch = 22;
  constexpr std::size_t kMostTicks = 16;
  const double bottom = Canvas::kTop + kPitch * static_cast<double>(rows.size());
  std::vector<std::string> names;
  std::size_t columns = 1;
  double most = 0;
  for (const HeatRow& row : rows) {
    names.push_back(row.name);
    columns = std::max(columns, row.values.size());
    for (const double value : row.values) most = std::max(most, value);
  }
  Canvas canvas(title);
  const double left = canvas.row_names(names, kPitch);
  const double width = (Canvas::kRight - left) / static_cast<double>(columns);
  const auto edge = [&](std::size_t column) { return left + width * static_cast<double>(column); };
  const double gap = width > 5 ? 0.6 : 0;
  double top = Canvas::kTop;
  for (const auto& [name, values] : rows) {
    for (std::size_t column = 0; column < values.size(); ++column) {
      canvas.box(
          edge(column), top, width - gap, kPitch - 1, heat(most > 0 ? values[column] / most : 0),
          fmt::format("{}\n{} {}: {}", name, column_label, column, number_text(values[column])));
    }
    top += kPitch;
  }
  for (std::size_t column = 0; column < columns; column += (columns + kMostTicks - 1) / kMostTicks)
    canvas.label(edge(column) + width / 2, bottom + 12, std::to_string(column), Anchor::middle);
  canvas.label((left + Canvas::kRight) / 2, bottom + 33, column_label, Anchor::middle);

  constexpr int kShades = 20;
  constexpr double kShadeWidth = 7;
  constexpr double kKey = Canvas::kRight + 22;
  canvas.label(kKey, Canvas::kTop + 6, value_label, Anchor::start);
  for (int shade = 0; shade < kShades; ++shade) {
    canvas.box(kKey + shade * kShadeWidth, Canvas::kTop + 18, kShadeWidth + 0.5, 12,
               heat(shade / (kShades - 1.0)));
  }
  canvas.label(kKey, Canvas::kTop + 41, "0", Anchor::start);
  canvas.label(kKey + kShades * kShadeWidth, Canvas::kTop + 41, number_text(most), Anchor::end);
  return canvas.finish(bottom);
}

}  // namespace hdcsim::report
