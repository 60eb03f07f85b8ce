// How each shared access falls on the banks, worked out from its record alone.
#pragma once

#include "models/kernel/architecture.hpp"
#include "models/kernel/pipe.hpp"

namespace hdcsim {

/// For each bank of shared memory, over all clusters.
struct BankCounts {
  std::vector<std::uint64_t> words;
  std::vector<std::uint64_t> conflicts;  ///< words beyond the bank's even share of their access
};

class BankUse {
 public:
  explicit BankUse(const Architecture& architecture);

  /// Whether the instruction reads or writes shared memory itself, as a DMA copy does not.
  static bool reaches_banks(const Record& record);

  /// Takes in such a record, and returns the passes that its conflicts add.
  std::uint64_t measure(const Record& record);
  /// Adds the record that was measured last.
  void add_to(BankCounts& counts) const;

 private:
  Divisor banks_;
  Divisor word_;
  std::uint64_t capacity_;
  std::array<bool, kMaxTimings> lanes_queue_{};  ///< even those on one word
  std::vector<std::uint64_t> words_;
  std::vector<std::uint64_t> in_bank_;
  std::uint64_t even_share_ = 0;
};

}  // namespace hdcsim
