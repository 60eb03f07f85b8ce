#pragma once

#include <string>
#include <string_view>

namespace hdcsim::report {

/// Text as it may stand in HTML or SVG, between tags or in a quoted attribute. Bytes that XML
/// forbids become U+FFFD, so that a saved chart always opens.
inline std::string escape(std::string_view words) {
  std::string escaped;
  for (const char c : words) {
    if (std::string_view("<>&\"'").find(c) != std::string_view::npos) {
      escaped += "&#" + std::to_string(c) + ";";
    } else if (static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t') {
      escaped += "\uFFFD";
    } else {
      escaped += c;
    }
  }
  return escaped;
}

}  // namespace hdcsim::report
