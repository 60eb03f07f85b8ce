// When a thread's tile registers may be used. A multiply reads X and Y long after it issues, and
// adds to an accumulator sooner than anything else may read it.
#pragma once

#include <array>

#include "models/kernel/thread_state.hpp"
#include "models/units/tile/tile_unit.hpp"

namespace hdcsim {

class TileHazards {
 public:
  explicit TileHazards(ThreadState& thread)
      : scoreboard_(thread.scoreboard), multiplied_(thread.notes<Multiplied>()) {}

  [[nodiscard]] Wait multiply_operands(const Instruction& instruction, Wait wait = {}) const {
    for (const std::size_t id : instruction.reads)
      wait.extend(is_in(kAccumulators, id) ? multiplied_[id] : scoreboard_.ready(id));
    return wait;
  }

  void multiplied(const Instruction& instruction, const MultiplyTimes& times, Cause result,
                  Cause busy) {
    const std::size_t z = *instruction.writes.begin();
    scoreboard_.ready(z) = {times.result, result};
    multiplied_[z] = {times.chain, result};
    for (std::size_t n = 1; n <= 2; ++n)
      multiplied_[instruction.operands[n].reg.id()] = {times.operands_free, busy};
  }

  /// Of any other tile instruction.
  [[nodiscard]] Wait operands(const Instruction& instruction, Wait wait) const {
    for (const std::size_t id : instruction.reads) wait.extend(scoreboard_.ready(id));
    for (const std::size_t id : instruction.writes) {
      // Writes to X and Y land in order, so one need not wait for another.
      if (!is_operand(id)) wait.extend(scoreboard_.ready(id));
    }
    return wait;
  }

  void write(const Instruction& instruction, const Wait& ready) {
    for (const std::size_t id : instruction.writes) write(id, ready);
  }

  [[nodiscard]] Wait all_accumulators(Wait wait) const {
    for (std::size_t i = 0; i < kAccumulators.count; ++i)
      wait.extend(scoreboard_.ready(kAccumulators.first + i));
    return wait;
  }

  void write_all_accumulators(const Wait& ready) {
    for (std::size_t i = 0; i < kAccumulators.count; ++i) write(kAccumulators.first + i, ready);
  }

 private:
  static constexpr RegisterFile kAccumulators = describe(File::z);

  /// For an accumulator, when a multiply may add to it; for X and Y, when one has read them.
  struct Multiplied : std::array<Wait, kRegisterCount> {};

  static bool is_in(const RegisterFile& file, std::size_t id) {
    return id - file.first < file.count;
  }
  static bool is_operand(std::size_t id) {
    return is_in(describe(File::x), id) || is_in(describe(File::y), id);
  }

  void write(std::size_t id, const Wait& ready) {
    scoreboard_.ready(id).extend(ready);
    if (is_in(kAccumulators, id)) multiplied_[id] = ready;
    // A load may set out early, but lands only after the last multiply has read the old value.
    if (is_operand(id)) scoreboard_.ready(id).extend(multiplied_[id]);
  }

  Scoreboard& scoreboard_;
  Multiplied& multiplied_;
};

}  // namespace hdcsim
