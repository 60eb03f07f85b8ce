// Every occurrence of many patterns. It works from the patterns, not from the simulated table.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hdcsim::reference {

struct SearchRules {
  bool pairs = false;                 ///< patterns 1, 3, ... are headers and 2, 4, ... footers
  std::array<std::string, 2> vetoes;  ///< bytes that void a footer, one and two places after it
  std::size_t room = 0;               ///< in the list
};

struct Matches {
  std::vector<std::uint32_t> counts;
  std::vector<std::int32_t> list;  ///< (pattern from 1, offset) pairs, then zeros
  std::uint64_t found = 0;         ///< also those for which there was no room
};

class PatternSearch {
 public:
  explicit PatternSearch(std::span<const std::string> patterns);

  [[nodiscard]] Matches find(std::string_view text, const SearchRules& rules) const;

 private:
  /// The sorted patterns [first, end) that begin with some two bytes.
  struct Range {
    std::uint32_t first = 0;
    std::uint32_t end = 0;
  };

  std::vector<std::pair<std::string, std::int32_t>> sorted_;
  std::array<std::vector<std::int32_t>, 256> single_bytes_;
  std::vector<Range> by_prefix_;
};

}  // namespace hdcsim::reference
