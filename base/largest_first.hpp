#pragma once

#include <functional>
#include <map>
#include <vector>

namespace hdcsim {

/// Sorts by a number, and keeps the order of equals, so that a report is the same everywhere.
/// Clang refuses the stable_sort of Debian 12's library as deprecated.
template <class Item, class Key>
void sort_largest_first(std::vector<Item>& items, Key key) {
  std::multimap<double, Item, std::greater<>> sorted;
  for (Item& item : items) {
    const auto size = static_cast<double>(std::invoke(key, item));
    sorted.emplace(size, std::move(item));
  }
  items.clear();
  for (auto& [size, item] : sorted) items.push_back(std::move(item));
}

}  // namespace hdcsim
