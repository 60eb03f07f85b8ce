// Charts as SVG. Every string is plain text, and a `tip` shows while the pointer is on its mark.
#pragma once

#include <string>
#include <vector>

#include "sim/report/report.hpp"

namespace hdcsim::report {

/// Colours that readers with any common colour blindness can tell apart; the first are the most
/// distinct. They repeat after 16.
std::string colour(std::size_t index);

struct Axis {
  std::string label;  ///< with its unit: "Time (cycles)"
  bool logarithmic = false;
  bool from_zero = false;
};

/// One that is not finite, or not above zero on a logarithmic axis, is left out.
struct Point {
  double x = 0;
  double y = 0;
  std::string tip;
};

struct Series {
  enum class Mark : std::uint8_t { dot, ring, diamond, line, dashes, area };

  std::string name;  ///< for the legend; empty for no entry
  Mark mark = Mark::dot;
  std::string colour;
  std::vector<Point> points;  ///< an area reaches down to zero, over the series before it
};

Chart plot(const std::string& title, const Axis& x, const Axis& y,
           const std::vector<Series>& series);

struct Design {
  enum class Standing : std::uint8_t { front, dominated, excluded };

  Point point;
  Standing standing = Standing::dominated;  ///< `excluded` breaks a constraint
};

/// A scatter plot in which the Pareto front is marked and joined.
Chart pareto_plot(const std::string& title, const Axis& x, const Axis& y,
                  const std::vector<Design>& designs);

/// One part of every bar.
struct Layer {
  std::string name;
  std::string colour;
  std::vector<double> values;  ///< one for each bar; a layer of zeros is left out
};

/// Horizontal bars, each with its total at its end. A single layer needs no name.
Chart stacked_bars(const std::string& title, const std::string& axis_label,
                   const std::vector<std::string>& bars, const std::vector<Layer>& layers);

struct HeatRow {
  std::string name;
  std::vector<double> values;  ///< one for each column, which are numbered from 0
};

Chart heat_map(const std::string& title, const std::string& column_label,
               const std::string& value_label, const std::vector<HeatRow>& rows);

}  // namespace hdcsim::report
