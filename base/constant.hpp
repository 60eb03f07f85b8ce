#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>

#include <fmt/core.h>

namespace hdcsim {

/// A value known before a program runs: a parameter, or the result of an expression.
using Constant = std::variant<std::int64_t, double, std::string>;
using Constants = std::map<std::string, Constant, std::less<>>;

/// A number as the shortest text that reads back exactly, and a string as it is.
inline std::string constant_text(const Constant& value) {
  return std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
}

}  // namespace hdcsim
