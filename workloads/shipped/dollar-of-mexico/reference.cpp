#include "workloads/shipped/dollar-of-mexico/reference.hpp"

namespace hdcsim::reference {

Analogy dollar_of_mexico(const Space& space) {
  constexpr std::size_t kRoles = 3;
  constexpr std::size_t kDollar = 5;
  std::vector<Word> items;
  for (std::size_t i = 0; i < kAnalogyItems.size(); ++i) {
    const Hypervector vector = space.random(Purpose::item, i);
    items.insert(items.end(), vector.begin(), vector.end());
  }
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
