#pragma once

#include "sim/tools/profile/analysis.hpp"

namespace hdcsim {

/// The page of `run --html` and `replay --html`.
std::string run_page(const Study& study);

}  // namespace hdcsim
