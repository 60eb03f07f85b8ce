#include "sim/report/numbers.hpp"

#include <array>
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

std::string prefixed(double value, std::string_view unit) {
  if (value == 0) return fmt::format("0 {}", unit);
  const bool large = unit == "Hz";
  if (large) value /= 1e9;
  const std::array<const char*, 5> prefixes =
      large ? std::array{"G", "M", "k", "", "m"} : std::array{"", "m", "u", "n", "p"};
  std::size_t step = 0;
  for (; step + 1 < prefixes.size() && value * 1000 < kRoundsToThousand; ++step) value *= 1000;
  return fmt::format("{} {}{}", three_digits(value), prefixes[step], unit);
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
  if (unit == "J" || unit == "W" || unit == "Hz") return prefixed(value, unit);
  if (unit == "mm2") return three_digits(value) + " mm2";
  if (unit == "%") return fmt::format("{:.1f}%", 100 * value);
  if (unit == "x")
    return value >= 0.1 ? fmt::format("{:.2f}x", value) : fmt::format("{:.2g}x", value);
  const std::string digits = value >= 1000 && value < 1e15 ? with_commas(std::llround(value))
                                                           : fmt::format("{:.4g}", value);
  return unit.empty() ? digits : fmt::format("{} {}", digits, unit);
}

}  // namespace hdcsim
