#include "sim/run/energy.hpp"

#include <fmt/core.h>

#include "sim/run/installation.hpp"

namespace hdcsim {
namespace {

constexpr double kRoundsToThousand = 999.5;

std::string three_digits(double value) {
  return value >= kRoundsToThousand ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
}

}  // namespace

Technology technology(const std::string& name_or_path) {
  return load_technology(name_or_path, presets_folder().parent_path() / "technology");
}

std::string energy_text(double joules) {
  if (joules == 0) return "0 J";
  for (const char* unit : {" J", " mJ", " uJ", " nJ"}) {
    if (joules * 1000 >= kRoundsToThousand) return three_digits(joules) + unit;
    joules *= 1000;
  }
  return three_digits(joules) + " pJ";
}

std::string area_text(double square_mm) { return three_digits(square_mm) + " mm2"; }

}  // namespace hdcsim
