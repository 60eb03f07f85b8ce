// All that a machine learns about an executed instruction: sizes and addresses, never values.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "isa/program.hpp"

namespace hdcsim {

using Cycle = std::uint64_t;

enum class Space : std::uint8_t { shared, global };

/// The memory that an instruction touches: `rows` runs of `bytes`, `stride` apart, or `bytes` at
/// each of `lanes`. Global addresses are physical: buffers lie end to end, aligned to 256 bytes.
struct Access {
  Space space = Space::global;
  std::uint32_t rows = 0;  ///< 0 for an access by lanes
  std::uint64_t bytes = 0;
  std::uint64_t address = 0;
  std::int64_t stride = 0;
  std::span<const std::uint64_t> lanes;  ///< the active ones only

  [[nodiscard]] std::uint64_t pieces() const { return rows != 0 ? rows : lanes.size(); }
  [[nodiscard]] std::uint64_t piece(std::uint64_t i) const {
    return rows != 0 ? address + i * static_cast<std::uint64_t>(stride) : lanes[i];
  }
  [[nodiscard]] std::uint64_t total_bytes() const { return pieces() * bytes; }
};

/// An m x k operand times a k x n one.
struct TileShape {
  std::uint32_t m = 0;
  std::uint32_t n = 0;
  std::uint32_t k = 0;
};

/// Of the fields after the size, those that the instruction does not fill hold stale values.
struct Record {
  const Instruction* instruction = nullptr;
  std::uint32_t elements = 0;   ///< vector length or dimension; 0 for scalar work
  std::uint32_t bits = 0;       ///< of each element
  std::uint32_t results = 0;    ///< values that a reduction leaves, or candidates in a search
  bool taken = false;           ///< branches
  Type tile_type = Type::none;  ///< multiplies: the wider operand's type, and the shape
  TileShape tile;
  Access access;
  Access destination;  ///< where a DMA transfer writes

  [[nodiscard]] std::uint64_t total_bits() const { return std::uint64_t{elements} * bits; }
  /// The memory that the instruction wrote, or null.
  [[nodiscard]] const Access* written() const;
  /// The arithmetic that it did, as a roofline counts it.
  [[nodiscard]] std::uint64_t operations() const;
};

/// One thread's instructions in order, whether executed now or read from a trace.
class ThreadSource {
 public:
  virtual ~ThreadSource() = default;

  /// The next instruction. Looking has no effect.
  [[nodiscard]] const Instruction& peek() const { return *next_; }

  /// Whether it is known that the address of the next instruction is in shared memory.
  [[nodiscard]] virtual bool addresses_shared() const { return false; }

  /// Carries out the next instruction in cycle `now`. The record lasts until the next call.
  virtual const Record& commit(Cycle now) = 0;

 protected:
  const Instruction* next_ = nullptr;
};

class GroupSource {
 public:
  virtual ~GroupSource() = default;
  virtual ThreadSource& thread(std::uint32_t index) = 0;
};

template <class Source>
struct GroupOf : GroupSource {
  ThreadSource& thread(std::uint32_t index) override { return threads[index]; }
  std::deque<Source> threads;
};

/// What a machine runs. A group's state exists only while a cluster holds it.
class LaunchSource {
 public:
  LaunchSource(const Program& launched, Launch grid)
      : program(launched), launch(std::move(grid)), kernel(program.kernel(launch.kernel)) {}
  virtual ~LaunchSource() = default;
  virtual std::unique_ptr<GroupSource> open(std::uint64_t group) = 0;
  /// Counter updates that were clipped so far.
  [[nodiscard]] virtual std::uint64_t saturations() const { return 0; }

  const Program& program;
  const Launch launch;
  const Kernel& kernel;
};

/// A thread that stopped short of its halt.
struct StoppedThread {
  std::uint64_t group = 0;
  std::uint32_t thread = 0;
  const Instruction* at = nullptr;
};

/// Says who waits where, in a group whose barrier can never be met.
ProgramFault deadlock_fault(const LaunchSource& source, std::vector<StoppedThread> waiting);

/// `unit` is "cycles" or "instructions".
ProgramFault limit_fault(const LaunchSource& source, const StoppedThread& running,
                         std::uint64_t limit, std::string_view unit);

}  // namespace hdcsim
