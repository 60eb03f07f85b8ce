// The accesses that the race check remembers for each byte of memory.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "isa/analysis/vector_clock.hpp"

namespace hdcsim {

/// Reads and atomics, by their numbers. Bytes share a list for as long as they have the same ones.
struct AccessList {
  /// What is known of the first `length` accesses that conflict with a read, or with an atomic.
  struct Summary {
    std::uint32_t length = 0;
    VectorClocks::Clock after;  ///< whoever knows this comes after them all
  };

  std::vector<std::uint32_t> accesses;  ///< only ever added to
  std::size_t thinned_to = 0;           ///< its first length
  Summary for_reads;
  Summary for_atomics;
};

/// Accesses are numbered from 1.
struct History {
  std::uint32_t write = 0;
  // The reads and atomics since: the latest, and before it the first `length` of a list.
  std::uint32_t latest = 0;
  std::uint32_t length = 0;
  std::shared_ptr<AccessList> earlier;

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
