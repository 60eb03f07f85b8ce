#pragma once

#include <string>
#include <string_view>

namespace hdcsim {

/// `text` as it may stand in HTML or SVG, between tags or in a quoted attribute.
inline std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const bool special = std::string_view("<>&\"'").find(c) != std::string_view::npos;
    escaped += special ? "&#" + std::to_string(c) + ";" : std::string(1, c);
  }
  return escaped;
}

}  // namespace hdcsim
