#include "isa/analysis/vector_clock.hpp"

#include <algorithm>
#include <bit>

namespace hdcsim {
namespace {

constexpr std::size_t kJoinSets = 251;  // at each level; a prime, as addresses are aligned

}  // namespace

VectorClocks::VectorClocks(std::uint64_t last)
    : levels_((static_cast<unsigned>(std::bit_width(last)) + kDigitBits - 1) / kDigitBits) {}

std::uint64_t VectorClocks::at(const Clock& clock, std::uint64_t who) const {
  const Node* node = clock.get();
  for (unsigned level = levels_; level > 0 && node != nullptr; --level)
    node = node->branches[digit(who, level)].get();
  return node != nullptr ? node->time : 0;
}

VectorClocks::Clock VectorClocks::raised(const Clock& clock, std::uint64_t who,
                                         std::uint64_t time) {
  return at(clock, who) >= time ? clock : raised(clock, who, time, levels_);
}

VectorClocks::Clock VectorClocks::raised(const Clock& clock, std::uint64_t who, std::uint64_t time,
                                         unsigned level) {
  ++steps_;
  const auto node = clock ? std::make_shared<Node>(*clock) : std::make_shared<Node>();
  if (level == 0) {
    node->time = time;
  } else {
    Clock& branch = node->branches[digit(who, level)];
    branch = raised(branch, who, time, level - 1);
  }
  return node;
}

VectorClocks::Clock VectorClocks::joined(const Clock& a, const Clock& b, unsigned level) {
  if (!b || a == b) return a;
  if (!a) return b;
  ++steps_;
  if (level == 0) return a->time >= b->time ? a : b;
  recent_.resize(levels_ * kJoinSets);
  const std::uintptr_t hash =
      std::bit_cast<std::uintptr_t>(a.get()) + 31 * std::bit_cast<std::uintptr_t>(b.get());
  auto& set = recent_[(level - 1) * kJoinSets + hash % kJoinSets];
  const auto is_this = [&](const Join& join) { return join.a == a && join.b == b; };
  auto* const found = std::find_if(set.begin(), set.end() - 1, is_this);  // or else the stalest
  if (!is_this(*found)) {
    Node both;
    for (std::size_t i = 0; i < both.branches.size(); ++i)
      both.branches[i] = joined(a->branches[i], b->branches[i], level - 1);
    *found = {a, b,
              both.branches == a->branches   ? a
              : both.branches == b->branches ? b
                                             : std::make_shared<const Node>(std::move(both))};
  }
  std::rotate(set.begin(), found, found + 1);
  return set.front().result;
}

}  // namespace hdcsim
