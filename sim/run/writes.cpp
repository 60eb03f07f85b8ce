#include "sim/run/writes.hpp"

#include <algorithm>

namespace hdcsim {

bool writes_to(const Record& record, Space space, std::uint64_t address, std::uint64_t bytes) {
  const Access* access = record.written();
  if (access == nullptr || access->space != space || access->bytes == 0) return false;
  for (std::uint64_t i = 0; i < access->pieces(); ++i) {
    if (access->piece(i) < address + bytes && address < access->piece(i) + access->bytes)
      return true;
  }
  return false;
}

LastWriters::LastWriters(Job& job, const std::vector<Mismatch>& mismatches)
    : program_(job.program) {
  const std::vector<Buffer> memory = job.memory();
  const std::vector<std::uint64_t> starts = physical_addresses(memory);
  for (const Mismatch& mismatch : mismatches) {
    const std::uint64_t bytes = bytes_of(job.array(mismatch.buffer).type());
    const auto buffer = std::ranges::find(memory, mismatch.buffer, &Buffer::name);
    elements_.push_back({starts[buffer - memory.begin()] + mismatch.index * bytes, bytes});
  }
}

void LastWriters::executed(const Thread& thread) {
  for (Element& element : elements_) {
    if (!writes_to(thread.record, Space::global, element.address, element.bytes)) continue;
    element.writer = Writer{thread.launch.name, thread.group, thread.index};
    for (std::optional origin = thread.record.instruction->origin; origin;
         origin = program_.origins[*origin].caller) {
      Origin& line = element.writer->source.emplace_back(program_.origins[*origin]);
      line.file = line.file_name();
    }
  }
}

}  // namespace hdcsim
