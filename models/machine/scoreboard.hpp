// When each of a thread's registers is ready, and how much state the thread holds.
#pragma once

#include <array>

#include "models/kernel/pipe.hpp"
#include "models/units/tile/tile_unit.hpp"

namespace hdcsim {

class Scoreboard {
 public:
  /// An instruction waits for the registers that it reads, and for earlier writes to its results.
  /// The answer is `wait` if none of those is later. Tile instructions have their own rules below.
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

  /// The same and measure() in one, where `bits` is the record's total.
  void write(const Instruction& instruction, const Wait& ready, const Record& record,
             std::uint64_t bits) {
    if (instruction.writes.size() != 1) {
      write(instruction, ready);
      return measure(instruction, record);
    }
    Entry& result = entries_[*instruction.writes.begin()];
    result.ready = ready;
    if (bits / 8 > result.bytes) [[unlikely]]
      grow(record);
  }

  [[nodiscard]] Wait multiply_operands(const Instruction& instruction, Wait wait = {}) const {
    instruction.reads.for_each<3>([&](std::size_t id) {
      wait.extend(is_accumulator(id) ? multiplied_[id - kFirstTile] : entries_[id].ready);
    });
    return wait;
  }

  void multiplied(const Instruction& instruction, const MultiplyTimes& times, Cause cause) {
    const std::size_t z = *instruction.writes.begin();
    entries_[z].ready = {times.result, cause};
    multiplied_[z - kFirstTile] = {times.chain, cause};
    for (std::size_t n = 1; n <= 2; ++n) {
      multiplied_[instruction.operands[n].reg.id() - kFirstTile] = {times.operands_free,
                                                                    Cause::tile_busy};
    }
  }

  // The same as operands() and write(), for any tile instruction but a multiply.
  [[nodiscard]] Wait tile_operands(const Instruction& instruction, Wait wait) const;
  void write_tiles(const Instruction& instruction, Wait ready);

  /// Notes the sizes of the registers that the instruction wrote.
  void measure(const Instruction& instruction, const Record& record) {
    if (instruction.writes.size() == 0) return;
    if (record.total_bits() / 8 > entries_[*instruction.writes.begin()].bytes) [[unlikely]]
      grow(record);
  }
  /// The bytes in all the registers written so far, and in those that one instruction names.
  [[nodiscard]] std::uint64_t state_bytes() const { return state_bytes_; }
  [[nodiscard]] std::uint64_t state_bytes(const Instruction& instruction) const;

 private:
  static constexpr RegisterFile kAccumulators = describe(File::z);
  static constexpr RegisterId kFirstTile = describe(File::x).first;

  struct Entry {
    [[no_unique_address]] Wait ready;  // lets `bytes` lie in its padding
    std::uint32_t bytes = 0;
  };

  static bool is_accumulator(std::size_t id) {
    return id - kAccumulators.first < kAccumulators.count;
  }
  void grow(const Record& record);

  std::uint64_t state_bytes_ = 0;
  /// The last stands for RegisterList::kNone, and is always ready.
  std::array<Entry, kRegisterCount + 1> entries_{};
  /// For an accumulator, when a multiply may add to it; for X and Y, when one has read them.
  std::array<Wait, kRegisterCount - kFirstTile> multiplied_{};
};

}  // namespace hdcsim
