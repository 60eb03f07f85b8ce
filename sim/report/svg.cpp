#include "sim/report/svg.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

namespace hdcsim::report {
namespace {

constexpr std::string_view kInk = "#333333";
constexpr std::string_view kGrid = "#e6e6e6";

std::string tip_attribute(std::string_view tip) {
  return tip.empty() ? "" : fmt::format(" data-tip=\"{}\"", escape(tip));
}

std::string shortened(std::string_view words, std::size_t most) {
  std::size_t characters = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const bool continues = (static_cast<unsigned char>(words[i]) & 0xC0U) == 0x80;
    if (!continues && ++characters > most) return std::string(words.substr(0, i)) + "\u2026";
  }
  return std::string(words);
}

}  // namespace

Scale::Scale(const Axis& axis, const std::vector<double>& values, double from, double to)
    : logarithmic_(axis.logarithmic), from_(from), to_(to) {
  const double least = values.empty() ? 1 : std::ranges::min(values);
  const double most = values.empty() ? 1 : std::ranges::max(values);
  if (logarithmic_) {
    choose_logarithmic_ticks(least, most);
  } else {
    choose_linear_ticks(axis.from_zero ? std::min(least, 0.0) : least, most);
  }
}

void Scale::choose_linear_ticks(double least, double most) {
  constexpr double kMostSteps = 7;
  constexpr double kSlack = 1e-9;  // so that rounding never adds a step
  if (most - least <= std::abs(most) * 1e-6) {
    const double margin = most == 0 ? 1 : std::abs(most) / 10;
    least -= least == 0 ? 0 : margin;
    most += margin;
  }
  const double rough = most / kMostSteps - least / kMostSteps;
  const double decade = std::pow(10, std::floor(std::log10(rough)));
  double step = 10 * decade;
  for (const double factor : {5, 2, 1}) {
    if (factor * decade >= rough) step = factor * decade;
  }
  const auto last = std::llround(std::ceil(most / step - kSlack));
  for (auto i = std::llround(std::floor(least / step + kSlack)); i <= last; ++i)
    ticks_.push_back(static_cast<double>(i) * step);
}

void Scale::choose_logarithmic_ticks(double least, double most) {
  const int first = static_cast<int>(std::floor(std::log10(least)));
  const int last = std::max(static_cast<int>(std::ceil(std::log10(most))), first + 1);
  if (last - first > 2) {
    const int stride = (last - first + 7) / 8;
    for (int power = first; power < last + stride; power += stride)
      ticks_.push_back(std::pow(10, power));
    return;
  }
  for (int power = first; power <= last; ++power) {
    for (const double factor : {1, 2, 5}) ticks_.push_back(factor * std::pow(10, power));
  }
  while (ticks_.size() > 2 && ticks_[ticks_.size() - 2] >= most) ticks_.pop_back();
  while (ticks_.size() > 2 && ticks_[1] <= least) ticks_.erase(ticks_.begin());
}

double Scale::operator()(double value) const {
  const auto warp = [&](double v) { return logarithmic_ ? std::log(v) : v; };
  const double least = warp(ticks_.front());
  return from_ + (warp(value) - least) / (warp(ticks_.back()) - least) * (to_ - from_);
}

std::string Scale::tick_text(double tick) const {
  const double size = std::abs(logarithmic_ ? tick : ticks_.back());
  for (const auto& [unit, prefix] : {std::pair{1e12, "T"}, {1e9, "G"}, {1e6, "M"}, {1e3, "k"}}) {
    if (tick != 0 && size >= unit && size >= 1e4)
      return fmt::format("{:.7g}{}", tick / unit, prefix);
  }
  return fmt::format("{:.7g}", tick);
}

void Canvas::label(double x, double y, std::string_view words, Anchor anchor, std::size_t most) {
  constexpr std::array kAnchors{"start", "middle", "end"};
  body_ += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\">{}</text>\n", x, y + 4.5,
                       kAnchors[static_cast<std::size_t>(anchor)], escape(shortened(words, most)));
}

void Canvas::box(double x, double y, double width, double height, std::string_view fill,
                 std::string_view tip) {
  body_ += fmt::format(
      "<rect x=\"{:.2f}\" y=\"{:.1f}\" width=\"{:.2f}\" height=\"{:.1f}\" fill=\"{}\"{}/>\n", x, y,
      width, height, escape(fill), tip_attribute(tip));
}

void Canvas::rule(double x1, double y1, double x2, double y2, std::string_view stroke) {
  body_ += fmt::format("<path d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\" stroke=\"{}\"/>\n", x1, y1, x2, y2,
                       stroke);
}

void Canvas::draw(Series::Mark mark, std::string_view paint, const std::vector<Point>& points) {
  using enum Series::Mark;
  if (points.empty()) return;
  const std::string ink = escape(paint);
  if (mark == line || mark == dashes || mark == area) {
    std::string path;
    for (const Point& p : points) path += fmt::format("{:.1f},{:.1f} ", p.x, p.y);
    path.pop_back();
    body_ += mark == area ? fmt::format("<polygon points=\"{}\" fill=\"{}\"{}/>\n", path, ink,
                                        tip_attribute(points[0].tip))
                          : fmt::format(
                                "<polyline points=\"{}\" fill=\"none\" stroke=\"{}\" "
                                "stroke-width=\"1.8\" stroke-linejoin=\"round\"{}{}/>\n",
                                path, ink, mark == dashes ? " stroke-dasharray=\"6 4\"" : "",
                                tip_attribute(points[0].tip));
    return;
  }
  for (const Point& p : points) {
    body_ += mark == diamond
                 ? fmt::format("<path d=\"M{:.1f} {:.1f}l7 7-7 7-7-7z\"", p.x, p.y - 7)
                 : fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"4.5\"", p.x, p.y);
    body_ += fmt::format(" fill=\"{}\" stroke=\"{}\"{}/>\n", mark == ring ? "#ffffff" : ink,
                         mark == ring ? ink : "#ffffff", tip_attribute(p.tip));
  }
}

void Canvas::horizontal_axis(const Scale& scale, std::string_view name, double bottom) {
  for (const double tick : scale.ticks()) {
    rule(scale(tick), kTop, scale(tick), bottom, kGrid);
    rule(scale(tick), bottom, scale(tick), bottom + 4, kInk);
    label(scale(tick), bottom + 14, scale.tick_text(tick), Anchor::middle);
  }
  const double left = scale(scale.ticks().front());
  const double right = scale(scale.ticks().back());
  rule(left, bottom, right, bottom, kInk);
  label((left + right) / 2, bottom + 35, name, Anchor::middle);
}

void Canvas::vertical_axis(const Scale& scale, std::string_view name, double left) {
  for (const double tick : scale.ticks()) {
    rule(left, scale(tick), kRight, scale(tick), kGrid);
    rule(left - 4, scale(tick), left, scale(tick), kInk);
    label(left - 7, scale(tick), scale.tick_text(tick), Anchor::end);
  }
  const double bottom = scale(scale.ticks().front());
  rule(left, kTop, left, bottom, kInk);
  body_ += "<g transform=\"rotate(-90)\">";
  label(-(kTop + bottom) / 2, 14, name, Anchor::middle);
  body_ += "</g>\n";
}

double Canvas::row_names(const std::vector<std::string>& names, double pitch) {
  constexpr std::size_t kLongest = 32;
  constexpr double kCharacterWidth = 7;
  std::size_t longest = 0;
  for (const std::string& name : names) longest = std::max(longest, name.size());
  const double left = 24 + kCharacterWidth * static_cast<double>(std::min(longest, kLongest));
  double y = kTop + pitch / 2;
  for (const std::string& name : names) {
    label(left - 8, y, name, Anchor::end, kLongest);
    y += pitch;
  }
  return left;
}

void Canvas::legend(const std::vector<LegendEntry>& entries) {
  using enum Series::Mark;
  constexpr double kLeft = kRight + 22;
  double y = kTop + 8;
  for (const auto& [name, mark, paint] : entries) {
    if (name.empty()) continue;
    if (mark == area) {
      box(kLeft + 2, y - 6, 12, 12, paint);
    } else if (mark == line || mark == dashes) {
      draw(mark, paint, {{kLeft, y}, {kLeft + 16, y}});
    } else {
      draw(mark, paint, {{kLeft + 8, y}});
    }
    label(kLeft + 22, y, name, Anchor::start, 22);
    y += 18;
  }
  legend_end_ = y;
}

Chart Canvas::finish(double bottom) const {
  return {
      title_,
      fmt::format(
          "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1:.0f}\" "
          "viewBox=\"0 0 {0} {1:.0f}\" role=\"img\" aria-label=\"{2}\" "
          "font-family=\"Helvetica, Arial, sans-serif\" font-size=\"13\" fill=\"#1a1a1a\">\n"
          "<rect width=\"100%\" height=\"100%\" fill=\"#ffffff\"/>\n"
          "<text x=\"8\" y=\"21\" font-size=\"15\" font-weight=\"bold\">{2}</text>\n{3}</svg>\n",
          kWidth, std::max(bottom + kBelow, legend_end_), escape(title_), body_)};
}

}  // namespace hdcsim::report
