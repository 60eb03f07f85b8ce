#include "sim/report/numbers.hpp"

#include <cmath>

#include <fmt/core.h>

namespace hdcsim {
namespace {

constexpr double kRoundsToThousand = 999.5;

std::string three_digits(double value) {
  return value >= kRoundsToThousand ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
}

std::string duration_text(double seconds) {
  for (const char* unit : {"s", "ms", "us"}) {
    if (seconds >= 1) return fmt::format("{:.2f} {}", seconds, unit);
    seconds *= 1000;
  }
  return fmt::format("{:.2f} ns", seconds);
}

std::string energy_text(double joules) {
  if (joules == 0) return "0 J";
  for (const char* unit : {" J", " mJ", " uJ", " nJ"}) {
    if (joules * 1000 >= kRoundsToThousand) return three_digits(joules) + unit;
    joules *= 1000;
  }
  return three_digits(joules) + " pJ";
}

}  // namespace

std::string with_commas(std::uint64_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, 1, ',');
  return digits;
}

std::string number_text(double value, std::string_view unit) {
  if (value < 0) return "-" + number_text(-value, unit);
  if (unit == "s") return duration_text(value);
  if (unit == "J") return energy_text(value);
  if (unit == "mm2") return three_digits(value) + " mm2";
  if (unit == "%") return fmt::format("{:.1f}%", 100 * value);
  if (unit == "x")
    return value >= 0.1 ? fmt::format("{:.2f}x", value) : fmt::format("{:.2g}x", value);
  const std::string digits = value >= 1000 && value < 1e15 ? with_commas(std::llround(value))
                                                           : fmt::format("{:.4g}", value);
  return unit.empty() ? digits : fmt::format("{} {}", digits, unit);
}

}  // namespace hdcsim
