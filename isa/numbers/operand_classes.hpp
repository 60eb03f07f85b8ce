// The groups of operand types for which a tile unit has one multiplier.
#pragma once

#include <algorithm>
#include <array>
#include <string>

#include "isa/numbers/type.hpp"

namespace hdcsim {

/// The last parts of the keys `tile.rate.*` and `tile.macs.*`.
inline constexpr std::array<std::string_view, 10> kOperandClasses{
    "f64", "f32", "f16", "bf16", "f8", "f4", "i32", "i16", "i8", "b1"};

inline std::string operand_class(Type type) {
  if (is_integer(type)) return bits_of(type) >= 32 ? "i32" : bits_of(type) == 16 ? "i16" : "i8";
  if (kFloats.contains(type) || type == Type::b1) return std::string(name_of(type));
  return type == Type::e2m1 ? "f4" : "f8";
}

}  // namespace hdcsim
