#include "models/units/shared_memory/bank_use.hpp"

#include <algorithm>

namespace hdcsim {

BankUse::BankUse(const Architecture& architecture)
    : banks_(architecture.integer("shared.banks")),
      word_(architecture.integer("shared.bank_bytes")),
      capacity_(architecture.integer("shared.bytes")),
      in_bank_(banks_.value()) {
  for (const auto& [timing, key] : {std::pair{"atomic", "shared.atomic.method"},
                                    {"atomic_count", "shared.count.method"},
                                    {"atomic_swap", "shared.cas.method"},
                                    {"atomic_float", "shared.float_add.method"}}) {
    lanes_queue_[static_cast<std::size_t>(timing_named(timing))] =
        architecture.choice(key) != "merged";
  }
}

bool BankUse::reaches_banks(const Record& record) {
  const MemoryUse use = record.instruction->memory;
  const bool accesses = use != MemoryUse::none && use != MemoryUse::transfer;
  return accesses && record.access.space == Space::shared;
}

std::uint64_t BankUse::measure(const Record& record) {
  const Access& access = record.access;
  std::uint64_t total_bytes = 0;
  words_.clear();
  for (std::uint64_t i = 0; i < access.pieces(); ++i) {
    // What lies past the end goes to global memory: the rest of a single row, or a whole piece.
    const std::uint64_t address = access.piece(i);
    const std::uint64_t bytes = std::min(access.bytes, capacity_ - std::min(capacity_, address));
    if (bytes == 0 || (bytes < access.bytes && access.rows != 1)) continue;
    total_bytes += bytes;
    for (std::uint64_t word = word_.down(address); word < word_.up(address + bytes); ++word)
      words_.push_back(word);
  }
  if (!lanes_queue_[static_cast<std::size_t>(record.instruction->timing)]) {
    if (!std::ranges::is_sorted(words_)) std::ranges::sort(words_);
    words_.erase(std::unique(words_.begin(), words_.end()), words_.end());
  }
  std::ranges::fill(in_bank_, 0);
  std::uint64_t fullest = 0;
  for (const std::uint64_t word : words_)
    fullest = std::max(fullest, ++in_bank_[banks_.remainder(word)]);
  even_share_ = banks_.up(word_.up(total_bytes));
  return fullest - std::min(fullest, even_share_);
}

void BankUse::add_to(BankCounts& counts) const {
  counts.words.resize(in_bank_.size());
  counts.conflicts.resize(in_bank_.size());
  for (std::size_t bank = 0; bank < in_bank_.size(); ++bank) {
    counts.words[bank] += in_bank_[bank];
    counts.conflicts[bank] += in_bank_[bank] - std::min(in_bank_[bank], even_share_);
  }
}

}  // namespace hdcsim
