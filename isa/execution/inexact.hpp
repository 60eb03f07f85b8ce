// The few ways in which a machine changes values. Without one of these, execution is exact.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "isa/execution/crossbar.hpp"

namespace hdcsim {

struct InexactHardware {
  /// The arrays as they are once they hold the matrix that `key` stands for.
  const Crossbar& programmed(const AnalogueArrays& arrays, const std::string& key,
                             const std::function<Matrix()>& matrix) {
    constexpr std::size_t kRemembered = 16;
    changed_values = true;
    if (const auto found = crossbars.find(key); found != crossbars.end()) return found->second;
    if (crossbars.size() == kRemembered) crossbars.clear();
    return crossbars.try_emplace(key, arrays, matrix()).first->second;
  }

  std::uint32_t counter_bits = 0;  ///< of the encoder; 0 if there is none
  std::optional<AnalogueArrays> search;
  std::optional<AnalogueArrays> product;

  bool changed_values = false;  ///< or may have
  std::map<std::string, Crossbar> crossbars;
};

}  // namespace hdcsim
