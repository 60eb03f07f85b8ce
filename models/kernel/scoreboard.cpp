#include "models/kernel/scoreboard.hpp"

namespace hdcsim {

void Scoreboard::grow(const Record& record) {
  if (record.instruction->writes.size() == 0) return;
  const Operand& result = record.instruction->operands[0];
  const RegisterFile& file = describe(result.reg.file);
  if (!file.is(RegisterFile::sized)) return;
  const bool bits_only = file.holds == RegisterFile::Holds::bits;
  const std::uint64_t bits = bits_only ? record.elements : record.total_bits();
  std::uint32_t& known = entries_[result.reg.id()].bytes;
  if (bits / 8 > known) {
    state_bytes_ += bits / 8 - known;
    known = static_cast<std::uint32_t>(bits / 8);
  }
}

std::uint64_t Scoreboard::bytes_in(const RegisterList& registers) const {
  std::uint64_t bytes = 0;
  for (const RegisterId id : registers) bytes += entries_[id].bytes;
  return bytes;
}

}  // namespace hdcsim
