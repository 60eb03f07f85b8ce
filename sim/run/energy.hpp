// The technology tables that ship with hdcsim, and estimates as people read them.
#pragma once

#include <string>

#include "models/physical/estimate.hpp"

namespace hdcsim {

inline constexpr const char* kDefaultTechnology = "45nm";

/// A shipped table or a user's file. Throws InputError.
Technology technology(const std::string& name_or_path = kDefaultTechnology);

/// "1.23 uJ" and "45.6 mm2": three digits, which is more than an estimate deserves.
std::string energy_text(double joules);
std::string area_text(double square_mm);

}  // namespace hdcsim
