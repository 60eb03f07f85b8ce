// The dependency chains that time a machine's units.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace hdcsim::reference {

/// The words that each chain ends with. `start` is rows of 32 words: x, y, then a row for each
/// chain. A tile step reads it instead as 16 rows of X and 8 columns of Y, of 32 bytes each.
std::vector<std::uint32_t> run_chains(std::string_view op, std::span<const std::uint32_t> start,
                                      std::size_t chains, std::size_t steps);

}  // namespace hdcsim::reference
