// The kinds of work that the SIMD unit tells apart, and what a core that lacks their logic does.
#pragma once

#include <array>
#include <string>

#include "models/kernel/architecture.hpp"

namespace hdcsim {

enum class SimdWork : std::uint8_t {
  logic,
  integer,
  multiply,
  count,
  random,
  floating,
  float_multiply,
  special,
  popcount,
  random_lanes,
  permute,
};

struct SimdKind {
  SimdWork work;
  std::string_view name;  ///< its class is "simd_NAME"
  std::string_view pipe;
  double operands;  ///< that it reads from the registers, as wide as its result
  std::string_view what;

  [[nodiscard]] std::string counter() const { return "simd.bits." + std::string(name); }
};

// clang-format off
inline constexpr std::array<SimdKind, 11> kSimdKinds{{
  {SimdWork::logic,          "logic",          "integer", 2,    "bitwise logic"},
  {SimdWork::integer,        "integer",        "integer", 2,    "integer sums, shifts, compares and moves"},
  {SimdWork::multiply,       "multiply",       "integer", 2.5,  "integer products"},
  {SimdWork::count,          "count",          "integer", 1.1,  "steps of counters"},
  {SimdWork::random,         "random",         "integer", 0,    "random hypervectors"},
  {SimdWork::floating,       "float",          "float",   2,    "float sums, compares and conversions"},
  {SimdWork::float_multiply, "float_multiply", "float",   3,    "float products"},
  {SimdWork::special,        "special",        "special", 1.5,  "division, roots and other functions"},
  {SimdWork::popcount,       "popcount",       "special", 1,    "counting ones"},
  {SimdWork::random_lanes,   "random_lanes",   "special", 0,    "`vrand`"},
  {SimdWork::permute,        "permute",        "permute", 1,    "lane moves and rotation"},
}};
// clang-format on

/// The integer steps that stand in for one operation on a core without its logic; 0 if it has that.
std::uint64_t emulated_steps(SimdWork work, const Architecture& architecture);

}  // namespace hdcsim
