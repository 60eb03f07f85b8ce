#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>

namespace hdcsim {

/// A value known before a program runs: a parameter, or the result of an expression.
using Constant = std::variant<std::int64_t, double, std::string>;
using Constants = std::map<std::string, Constant, std::less<>>;

}  // namespace hdcsim
