#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace hdcsim::reference {

/// How often each of the 256 values occurs.
std::vector<std::uint32_t> histogram(std::span<const std::uint8_t> bytes);

}  // namespace hdcsim::reference
