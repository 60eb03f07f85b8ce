#include "models/units/shared_memory/bank_conflicts.hpp"

#include <map>
#include <set>

namespace hdcsim {

BankConflicts::BankConflicts(std::uint64_t banks, std::uint64_t bank_bytes)
    : banks_(banks), word_(bank_bytes), in_bank_(banks) {}

template <class Visit>
void BankConflicts::for_each_word(const Access& access, Visit visit) const {
  const Divisor word_size = word_;
  const std::uint64_t pieces = access.pieces();
  const std::uint64_t last_byte = access.bytes - 1;
  for (std::uint64_t i = 0; i < pieces; ++i) {
    const std::uint64_t address = access.piece(i);
    const std::uint64_t last = word_size.down(address + last_byte);
    for (std::uint64_t word = word_size.down(address); word <= last; ++word) visit(word);
  }
}

std::uint64_t BankConflicts::count_distinct(const Access& access) {
  if (++access_number_ == 0) {
    seen_in_.clear();
    access_number_ = 1;
  }
  std::ranges::fill(in_bank_, 0);
  std::uint32_t most = 0;
  for_each_word(access, [&, banks = banks_, number = access_number_](std::uint64_t word) {
    if (word >= seen_in_.size()) seen_in_.resize(2 * word + 1);
    if (seen_in_[word] != number) most = std::max(most, ++in_bank_[banks.remainder(word)]);
    seen_in_[word] = number;
  });
  return most;
}

std::uint64_t BankConflicts::words_in_fullest_bank(const Access& access) {
  if (access.rows == 0) return count_distinct(access);
  const std::uint64_t misalignment = word_.remainder(access.address);
  if (access.rows == 1) return banks_.up(word_.up(misalignment + access.bytes));
  const std::array<std::uint64_t, 4> shape{misalignment, access.bytes, access.rows,
                                           static_cast<std::uint64_t>(access.stride)};
  for (const Pattern& pattern : patterns_) {
    if (pattern.shape == shape) return pattern.passes;
  }
  next_pattern_ = (next_pattern_ + 1) % patterns_.size();
  patterns_[next_pattern_] = {shape, count_distinct(access)};
  return patterns_[next_pattern_].passes;
}

std::uint64_t BankConflicts::lanes_in_fullest_bank(const Access& access) {
  if (access.rows == 1) return words_in_fullest_bank(access);
  std::ranges::fill(in_bank_, 0);
  std::uint32_t most = 0;
  for_each_word(access, [&, banks = banks_](std::uint64_t word) {
    most = std::max(most, ++in_bank_[banks.remainder(word)]);
  });
  return most;
}

std::vector<std::uint64_t> BankConflicts::words_by_round(const Access& access) {
  std::map<std::uint64_t, std::vector<std::uint64_t>> waiting;  // each bank's words, in lane order
  for_each_word(access,
                [&](std::uint64_t word) { waiting[banks_.remainder(word)].push_back(word); });
  std::vector<std::uint64_t> rounds;
  for (const auto& [bank, words] : waiting) {
    rounds.resize(std::max(rounds.size(), words.size()));
    std::set<std::uint64_t> left;
    for (std::size_t round = words.size(); round-- > 0;) {
      left.insert(words[round]);
      rounds[round] = std::max<std::uint64_t>(rounds[round], left.size());
    }
  }
  return rounds;
}

}  // namespace hdcsim
