// How an access falls on the banks.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "models/kernel/pipe.hpp"

namespace hdcsim {

class BankConflicts {
 public:
  BankConflicts(std::uint64_t banks, std::uint64_t bank_bytes);

  /// The most distinct words in any one bank: lanes on the same word share a pass.
  std::uint64_t words_in_fullest_bank(const Access& access);

  /// The most lanes in any one bank.
  std::uint64_t lanes_in_fullest_bank(const Access& access);

  /// For a loop in which each bank's lowest remaining lane succeeds in each round: the distinct
  /// words left in the fullest bank, round by round.
  std::vector<std::uint64_t> words_by_round(const Access& access);

  /// The passes that the access would take with no conflict.
  [[nodiscard]] std::uint64_t least_passes(const Access& access) const {
    return banks_.up(word_.up(access.total_bytes()));
  }

 private:
  template <class Visit>
  void for_each_word(const Access& access, Visit visit) const;
  std::uint64_t count_distinct(const Access& access);

  /// Tile loads repeat a few row patterns, so their answers are kept.
  struct Pattern {
    std::array<std::uint64_t, 4> shape{};
    std::uint64_t passes = 0;
  };

  Divisor banks_;
  Divisor word_;
  std::vector<std::uint32_t> in_bank_;
  std::vector<std::uint32_t> seen_in_;  ///< by word: the last access that touched it
  std::uint32_t access_number_ = 0;
  std::array<Pattern, 4> patterns_{};
  std::size_t next_pattern_ = 0;
};

}  // namespace hdcsim
