// What the charts are drawn with: scales, and a canvas with axes and a legend.
#pragma once

#include <string>
#include <vector>

#include "sim/report/charts.hpp"

namespace hdcsim::report {

/// Maps values to pixels, over a range that ends at round numbers.
class Scale {
 public:
  /// The range holds all of `values`, and runs from pixel `from` to pixel `to`.
  Scale(const Axis& axis, const std::vector<double>& values, double from, double to);

  [[nodiscard]] double operator()(double value) const;
  [[nodiscard]] const std::vector<double>& ticks() const { return ticks_; }
  [[nodiscard]] std::string tick_text(double tick) const;

 private:
  void choose_linear_ticks(double least, double most);
  void choose_logarithmic_ticks(double least, double most);

  bool logarithmic_;
  double from_;
  double to_;
  std::vector<double> ticks_;
};

struct LegendEntry {
  std::string name;
  Series::Mark mark;
  std::string colour;
};

/// Attributes stand on each element, since a saved chart has no style sheet.
class Canvas {
 public:
  static constexpr double kWidth = 880;
  static constexpr double kTop = 40;     ///< of the plot, below the title
  static constexpr double kRight = 690;  ///< of the plot, left of the legend
  static constexpr double kBelow = 50;   ///< the room that a horizontal axis takes

  enum class Anchor : std::uint8_t { start, middle, end };

  explicit Canvas(std::string title) : title_(std::move(title)) {}

  /// Centred on `y`, and cut short after `most` characters.
  void label(double x, double y, std::string_view words, Anchor anchor, std::size_t most = 100);
  void box(double x, double y, double width, double height, std::string_view fill,
           std::string_view tip = "");
  void rule(double x1, double y1, double x2, double y2, std::string_view stroke);
  /// Points in pixels.
  void draw(Series::Mark mark, std::string_view paint, const std::vector<Point>& points);

  /// These also draw the grid, so they come before the data.
  void horizontal_axis(const Scale& scale, std::string_view name, double bottom);
  void vertical_axis(const Scale& scale, std::string_view name, double left);
  /// Names the rows of a chart, each `pitch` high. Returns the left edge of the plot.
  double row_names(const std::vector<std::string>& names, double pitch);
  void legend(const std::vector<LegendEntry>& entries);

  /// `bottom` is that of the plot.
  [[nodiscard]] Chart finish(double bottom) const;

 private:
  std::string title_;
  std::string body_;
  double legend_end_ = 0;
};

}  // namespace hdcsim::report
