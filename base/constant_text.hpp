#pragma once

#include <fmt/core.h>

#include "base/constant.hpp"

namespace hdcsim {

/// A number as the shortest text that reads back exactly, and a string as it is.
inline std::string constant_text(const Constant& value) {
  return std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
}

}  // namespace hdcsim
