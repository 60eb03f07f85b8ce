// When each of a thread's registers is ready, and how much state the thread holds.
#pragma once

#include <array>

#include "models/kernel/pipe.hpp"

namespace hdcsim {

class Scoreboard {
 public:
  /// An instruction waits for the registers that it reads, and for earlier writes to its results.
  /// The answer is `wait` if none of those is later.
  [[nodiscard]] Wait operands(const Instruction& instruction, Wait wait) const {
    instruction.reads.for_each<3>([&](std::size_t id) { wait.extend(entries_[id].ready); });
    instruction.writes.for_each<1>([&](std::size_t id) { wait.extend(entries_[id].ready); });
    return wait;
  }

  void write(const Instruction& instruction, const Wait& ready) {
    if (instruction.writes.size() == 1) [[likely]] {
      entries_[*instruction.writes.begin()].ready = ready;
    } else {
      for (const RegisterId id : instruction.writes) entries_[id].ready = ready;
    }
  }

  /// For units with hazards of their own.
  Wait& ready(std::size_t id) { return entries_[id].ready; }

  /// Notes the size of the register that the instruction wrote.
  void measure(const Instruction& instruction, const Record& record) {
    if (record.total_bits() / 8 > entries_[*instruction.writes.begin()].bytes) grow(record);
  }
  /// The bytes in all the registers written so far, and in some of them.
  [[nodiscard]] std::uint64_t state_bytes() const { return state_bytes_; }
  [[nodiscard]] std::uint64_t bytes_in(const RegisterList& registers) const;

 private:
  struct Entry {
    [[no_unique_address]] Wait ready;  // lets `bytes` lie in its padding
    std::uint32_t bytes = 0;
  };

  void grow(const Record& record);

  std::uint64_t state_bytes_ = 0;
  /// The last stands for RegisterList::kNone, and is always ready.
  std::array<Entry, kRegisterCount + 1> entries_{};
};

}  // namespace hdcsim
