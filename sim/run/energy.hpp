// The technology tables that ship with hdcsim.
#pragma once

#include <string>

#include "models/physical/estimate.hpp"

namespace hdcsim {

inline constexpr const char* kDefaultTechnology = "45nm";

/// A shipped table or a user's file. Throws InputError.
Technology technology(const std::string& name_or_path = kDefaultTechnology);

}  // namespace hdcsim
