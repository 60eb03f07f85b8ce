// Kanerva's "What is the dollar of Mexico?".
#pragma once

#include <array>
#include <string_view>

#include "workloads/reference/binary.hpp"

namespace hdcsim::reference {

/// The three roles, then each country's fillers for them.
inline constexpr std::array<std::string_view, 9> kAnalogyItems{
    "name", "capital", "currency", "usa", "washington", "dollar", "mexico", "mexico-city", "peso"};

struct Analogy {
  Hypervector query;
  std::int32_t answer = 0;
};

Analogy dollar_of_mexico(const Space& space);

}  // namespace hdcsim::reference
