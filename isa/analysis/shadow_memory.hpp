// The accesses that the race check remembers for each byte of memory.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

namespace hdcsim {

/// Each entry is the number of an access, or 0 for none.
struct History {
  std::uint32_t write = 0;
  std::array<std::uint32_t, 2> reads{};  ///< these and the atomics came after the write
  std::array<std::uint32_t, 2> atomics{};

  bool operator==(const History&) const = default;
};

class ShadowMemory {
 public:
  /// Calls visit(history, address) for each byte, or once for four that have always been together.
  template <class Visit>
  void for_each(std::uint64_t address, std::uint64_t bytes, Visit visit) {
    while (bytes > 0) {
      const std::uint64_t offset = address % kPageBytes;
      const std::uint64_t part = std::min(bytes, kPageBytes - offset);
      std::vector<History>& cells = page(address / kPageBytes, (offset | part) % 4 == 0);
      const std::uint64_t step = cells.size() == kPageBytes ? 1 : 4;
      for (History& cell : std::span(cells).subspan(offset / step, part / step)) {
        visit(cell, address);
        address += step;
      }
      bytes -= part;
    }
  }

 private:
  static constexpr std::uint64_t kPageBytes = 1024;

  std::vector<History>& page(std::uint64_t number, bool whole_words) {
    std::vector<History>& cells = pages_[number];
    if (cells.empty()) cells.resize(kPageBytes / 4);
    if (!whole_words && cells.size() < kPageBytes) {
      cells.resize(kPageBytes);
      for (std::size_t byte = kPageBytes - 1; byte > 0; --byte) cells[byte] = cells[byte / 4];
    }
    return cells;
  }

  std::unordered_map<std::uint64_t, std::vector<History>> pages_;
};

}  // namespace hdcsim
