#include "isa/instruction.hpp"

#include <algorithm>

namespace hdcsim {

Timing timing_named(std::string_view name) {
  return static_cast<Timing>(std::ranges::find(kTimingNames, name) - kTimingNames.begin());
}

}  // namespace hdcsim
