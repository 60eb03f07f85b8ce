#include "isa/execution/thread.hpp"

#include <cstring>

#include "isa/execution/element.hpp"

namespace hdcsim {

Thread::Thread(const LaunchSource& source, std::uint64_t group_index, std::uint32_t thread_index,
               const AddressSpace& address_space, Workbench& shared_workbench)
    : pc(source.kernel.first),
      index(thread_index),
      launch(source.launch),
      group(group_index),
      memory(address_space),
      workbench(shared_workbench),
      vectors(source.kernel.used(File::vector)),
      flags(source.kernel.used(File::flag)),
      hypervectors(source.kernel.used(File::hyper)),
      counters(source.kernel.used(File::counter)) {
  vectors.make_room(length);
  set_dimension(dimension);
}

void Thread::set_dimension(std::uint32_t new_dimension) {
  dimension = new_dimension;
  for (Bits& hypervector : hypervectors) hypervector.assign(words_for(dimension), 0);
  for (CounterRegister& sums : counters) sums.reset(dimension, 32);
}

void Thread::keep_result(const Instruction& instruction, std::uint32_t bytes) {
  std::byte* to = vector(instruction.operands[0]);
  const std::byte* from = workbench.result.bytes.data();
  if (!instruction.masked) {
    std::memcpy(to, from, std::size_t{length} * bytes);
    return;
  }
  for (std::size_t lane = 0; lane < length; ++lane) {
    if (active(instruction, lane)) copy_element(to + lane * bytes, from + lane * bytes, bytes);
  }
}

const std::byte* Thread::broadcast(std::uint64_t value, std::uint32_t bytes, std::size_t slot) {
  for (std::uint32_t width = bytes * 8; width < 64; width *= 2) {
    value = (value & ((std::uint64_t{1} << width) - 1)) | value << width;
  }
  std::byte* to = workbench.broadcasts[slot].bytes.data();
  const std::size_t words = (std::size_t{length} * bytes + 7) / 8;
  for (std::size_t word = 0; word < words; ++word) std::memcpy(to + word * 8, &value, 8);
  return to;
}

}  // namespace hdcsim
