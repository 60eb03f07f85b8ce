#include "workloads/shipped/histogram/reference.hpp"

#include <array>

namespace hdcsim::reference {

std::vector<std::uint32_t> histogram(std::span<const std::uint8_t> bytes) {
  // With several tables, a run of equal bytes does not wait on one counter.
  constexpr std::size_t kTables = 4;
  std::array<std::array<std::uint32_t, 256>, kTables> tables{};
  std::size_t at = 0;
  for (; at + kTables <= bytes.size(); at += kTables) {
    for (std::size_t i = 0; i < kTables; ++i) ++tables[i][bytes[at + i]];
  }
  std::vector<std::uint32_t> bins(256);
  for (; at < bytes.size(); ++at) ++bins[bytes[at]];
  for (const auto& table : tables) {
    for (std::size_t bin = 0; bin < bins.size(); ++bin) bins[bin] += table[bin];
  }
  return bins;
}

}  // namespace hdcsim::reference
