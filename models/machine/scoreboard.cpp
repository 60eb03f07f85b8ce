#include "models/machine/scoreboard.hpp"

namespace hdcsim {

Wait Scoreboard::tile_operands(const Instruction& instruction, Wait wait) const {
  if (instruction.timing == Timing::tile_control) {
    for (std::size_t i = 0; i < kAccumulators.count; ++i)
      wait.extend(entries_[kAccumulators.first + i].ready);
    return wait;
  }
  instruction.reads.for_each<2>([&](std::size_t id) { wait.extend(entries_[id].ready); });
  for (const RegisterId id : instruction.writes) {
    // Writes to X and Y land in order, so one need not wait for another.
    if (id < kFirstTile || is_accumulator(id)) wait.extend(entries_[id].ready);
  }
  return wait;
}

void Scoreboard::write_tiles(const Instruction& instruction, Wait ready) {
  const auto write_one = [&](std::size_t id) {
    entries_[id].ready.extend(ready);
    if (is_accumulator(id)) {
      multiplied_[id - kFirstTile] = ready;
    } else if (id >= kFirstTile) {
      // A load may set out early, but lands only after the last multiply has read the old value.
      entries_[id].ready.extend(multiplied_[id - kFirstTile]);
    }
  };
  for (const RegisterId id : instruction.writes) write_one(id);
  if (instruction.timing == Timing::tile_control) {
    for (std::size_t i = 0; i < kAccumulators.count; ++i) write_one(kAccumulators.first + i);
  }
}

void Scoreboard::grow(const Record& record) {
  const Operand& result = record.instruction->operands[0];
  if (result.reg.file == File::scalar || result.reg.file == File::flag) return;
  const std::uint64_t bits = result.reg.file == File::hyper ? record.elements : record.total_bits();
  std::uint32_t& known = entries_[result.reg.id()].bytes;
  if (bits / 8 > known) {
    state_bytes_ += bits / 8 - known;
    known = static_cast<std::uint32_t>(bits / 8);
  }
}

std::uint64_t Scoreboard::state_bytes(const Instruction& instruction) const {
  std::uint64_t bytes = 0;
  for (const RegisterId id : instruction.reads) bytes += entries_[id].bytes;
  for (const RegisterId id : instruction.writes) bytes += entries_[id].bytes;
  return bytes;
}

}  // namespace hdcsim
