// Numbers as people read them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace hdcsim {

/// "1,234,567".
std::string with_commas(std::uint64_t number);

/// A value in a unit. Estimates get three digits, which is more than they deserve.
///
///     "s"   1.23 ms      "mm2" 45.6 mm2     "J", "W", "Hz"  1.23 uJ
///     "%"   12.3%        "x"   1.50x        any other  four digits or the whole part: 12,346 B
std::string number_text(double value, std::string_view unit = "");

}  // namespace hdcsim
