// What the compiler chose, for reports.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace hdcsim {

/// How many fits there are to try. The first is the one that looks best.
inline constexpr int kFitVariants = 8;
/// The one for each region. A region that is not named takes the first.
using Variants = std::map<std::string, int>;

struct KernelChoice {
  std::string kernel;
  std::string source;  ///< "file:line", of the line that has most of its work
  std::string text;    ///< of that line
  std::string result;  ///< its shape and format
  std::string method;
  std::uint64_t groups = 0;
  std::uint32_t threads = 0;
  std::uint64_t launches = 0;

  auto operator<=>(const KernelChoice&) const = default;
};

}  // namespace hdcsim
