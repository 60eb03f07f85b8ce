// The only part of the debugger that knows how a thread holds its state.
#pragma once

#include <span>

#include "isa/execution/thread.hpp"
#include "workloads/data/array.hpp"

namespace hdcsim::debug {

/// A copy of a register that the kernel uses. Scalars and vectors are read as `type`. Flags,
/// hypervectors and b1 tiles give a u8 for each bit, and a tile with no shape gives no elements.
Array read_register(const Thread& thread, Register reg, Type type);

std::span<const std::byte> shared_memory(const Thread& thread);

/// A thread as it is before its first instruction.
class UnstartedThread {
 public:
  explicit UnstartedThread(const LaunchSource& source)
      : memory_(buffers_, source.kernel.shared_bytes), thread_(source, 0, 0, memory_, workbench_) {}
  [[nodiscard]] const Thread& thread() const { return thread_; }

 private:
  Workbench workbench_;
  std::vector<Buffer> buffers_;
  AddressSpace memory_;
  Thread thread_;
};

}  // namespace hdcsim::debug
