#include "workloads/shipped/pfac/reference.hpp"

#include <algorithm>

namespace hdcsim::reference {
namespace {

std::size_t byte_at(std::string_view text, std::size_t at) {
  return static_cast<unsigned char>(text[at]);
}

std::size_t prefix_of(std::string_view text) { return byte_at(text, 0) << 8 | byte_at(text, 1); }

bool is_vetoed(std::string_view after, const SearchRules& rules) {
  for (std::size_t i = 0; i < std::min(after.size(), rules.vetoes.size()); ++i) {
    if (rules.vetoes[i].find(after[i]) != std::string::npos) return true;
  }
  return false;
}

}  // namespace

PatternSearch::PatternSearch(std::span<const std::string> patterns) : by_prefix_(1 << 16) {
  std::int32_t number = 0;
  for (const std::string& pattern : patterns) {
    ++number;
    if (pattern.size() == 1) single_bytes_[byte_at(pattern, 0)].push_back(number);
    if (pattern.size() > 1) sorted_.emplace_back(pattern, number);
  }
  std::ranges::sort(sorted_);
  for (std::uint32_t i = 0; i < sorted_.size(); ++i) {
    Range& range = by_prefix_[prefix_of(sorted_[i].first)];
    range = {range.end == 0 ? i : range.first, i + 1};
  }
}

Matches PatternSearch::find(std::string_view text, const SearchRules& rules) const {
  std::size_t patterns = sorted_.size();
  for (const auto& numbers : single_bytes_) patterns += numbers.size();
  Matches matches{std::vector<std::uint32_t>(patterns), std::vector<std::int32_t>(2 * rules.room)};
  const auto report = [&](std::int32_t number, std::size_t start, std::size_t length) {
    const bool footer = rules.pairs && number % 2 == 0;
    if (footer && is_vetoed(text.substr(start + length), rules)) return;
    if (!footer) ++matches.counts[number - 1];
    if (matches.found < rules.room) {
      matches.list[2 * matches.found] = number;
      matches.list[2 * matches.found + 1] = static_cast<std::int32_t>(start);
    }
    ++matches.found;
  };

  for (std::size_t start = 0; start < text.size(); ++start) {
    const std::string_view rest = text.substr(start);
    for (const std::int32_t number : single_bytes_[byte_at(rest, 0)]) report(number, start, 1);
    if (rest.size() < 2) continue;
    // Narrows the patterns that agree so far by a byte at a time. The shortest come first.
    const Range range = by_prefix_[prefix_of(rest)];
    std::span left(sorted_.data() + range.first, range.end - range.first);
    for (std::size_t length = 2; !left.empty(); ++length) {
      for (; !left.empty() && left[0].first.size() == length; left = left.subspan(1))
        report(left[0].second, start, length);
      if (length == rest.size()) break;
      left = std::ranges::equal_range(left, byte_at(rest, length), {}, [=](const auto& entry) {
        return byte_at(entry.first, length);
      });
    }
  }
  return matches;
}

}  // namespace hdcsim::reference
