#include "workloads/shipped/dollar-of-mexico/reference.hpp"

namespace hdcsim::reference {

Analogy dollar_of_mexico(const Space& space) {
  constexpr std::size_t kRoles = 3;
  constexpr std::size_t kDollar = 5;
  const std::vector<Word> items = space.items(kAnalogyItems.size());
  const auto item = [&](std::size_t i) { return &items[i * space.words()]; };
  const auto country = [&](std::size_t first_filler) {
    Bundle pairs(space);
    for (std::size_t role = 0; role < kRoles; ++role)
      pairs.add(std::array<const Word*, 2>{item(role), item(first_filler + role)});
    return pairs.majority({});
  };
  const Hypervector query =
      bound(bound(country(kRoles), country(2 * kRoles)), {item(kDollar), space.words()});
  return {query, nearest(query, items)};
}

}  // namespace hdcsim::reference
