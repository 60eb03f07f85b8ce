// The state of one thread, and the operand accessors that instructions are written with.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "isa/execution/address_space.hpp"
#include "isa/execution/counter_register.hpp"
#include "isa/execution/fault.hpp"
#include "isa/execution/tile_registers.hpp"
#include "isa/execution/vector_registers.hpp"
#include "isa/record.hpp"

namespace hdcsim {

using FlagRegister = std::array<std::uint64_t, kMaxVectorLength / 64>;

struct InexactHardware;

/// Rows that an instruction has named, for later ones to read.
struct Table {
  std::span<const std::byte> bytes;  ///< empty if they are random
  std::uint32_t rows = 0;
  std::uint64_t seed = 0;
  std::uint64_t stream = 0;
  bool weights = false;  ///< for products; otherwise items
  bool by_columns = false;
  Type type = Type::b1;
  std::uint32_t bits = 1;  ///< of an element's magnitude
  std::uint32_t dimension = 0;
  std::uint64_t handle = 0;
};

/// Working space and tallies that all the threads of a launch share.
struct Workbench {
  std::array<VectorRegister, 3> broadcasts;  ///< scalar operands, spread over the lanes
  VectorRegister result;
  VectorRegister discarded;
  std::array<std::uint64_t, kMaxVectorLength> lane_addresses{};
  Bits bits;
  std::map<std::pair<std::uint64_t, std::uint32_t>, std::vector<std::uint32_t>> permutations;
  CounterRegister local_counters;
  std::pair<std::string, std::vector<std::int16_t>> weights;  ///< the last matrix, after its key
  InexactHardware* inexact = nullptr;
  std::uint64_t saturations = 0;  ///< counter updates that were clipped
};

struct Thread {
  Thread(const LaunchSource& source, std::uint64_t group_index, std::uint32_t thread_index,
         const AddressSpace& address_space, Workbench& shared_workbench);

  // What most instructions need comes first, to share the host's cache lines.
  std::uint32_t pc = 0;            ///< while an instruction executes, the one after it
  std::uint32_t length = 16;       ///< of vectors
  std::uint32_t dimension = 1024;  ///< of hypervectors
  const std::uint32_t index;
  Cycle now = 0;
  const Launch& launch;
  const std::uint64_t group;
  const AddressSpace& memory;
  Workbench& workbench;
  // Only as many of each kind of register as the kernel names.
  VectorRegisters vectors;
  std::unique_ptr<TileRegisters> tiles;  ///< from the first tile instruction on
  Record record;                         ///< what the executing instruction tells the machine
  std::vector<FlagRegister> flags;
  std::vector<Bits> hypervectors;
  std::vector<CounterRegister> counters;
  std::array<std::uint64_t, Operand::kSpare + 1> scalars{};
  std::array<std::uint64_t, kMaxLoopDepth> loop_counts{};
  std::map<std::uint8_t, Table> tables;  ///< by the scalar register that names each

  /// Sets the dimension and clears the hypervector and counter registers.
  void set_dimension(std::uint32_t new_dimension);

  [[nodiscard]] std::uint64_t bits(const Operand& operand) const {
    return operand.kind == Operand::Kind::immediate ? operand.value : scalars[operand.reg.index];
  }
  [[nodiscard]] std::int64_t integer(const Operand& operand) const {
    return static_cast<std::int64_t>(bits(operand));
  }
  /// An integer operand that must lie in [least, most].
  [[nodiscard]] std::uint32_t bounded(const Operand& operand, std::string_view what,
                                      std::int64_t least, std::int64_t most) const {
    const std::int64_t value = integer(operand);
    if (value < least || value > most)
      fault("{} is {}, outside {} to {}", what, value, least, most);
    return static_cast<std::uint32_t>(value);
  }

  /// The address, after which its base register moves on by any `+=` step.
  std::uint64_t address(const Operand& operand) {
    if (!operand.has_base) return operand.value;
    std::uint64_t& base = scalars[operand.reg.index];
    const std::uint64_t result = base + operand.value;
    base += step(operand);
    return result;
  }

  /// Warms the host's cache for the same access one `+=` step on, which may be in no buffer.
  void prefetch(const Operand& operand, const std::byte* accessed, std::size_t bytes) const {
    const std::uintptr_t next = reinterpret_cast<std::uintptr_t>(accessed) + step(operand);
    // NOLINTBEGIN(performance-no-int-to-ptr): as pointer arithmetic it would be undefined
    __builtin_prefetch(reinterpret_cast<const void*>(next));
    __builtin_prefetch(reinterpret_cast<const void*>(next + bytes - 1));
    // NOLINTEND(performance-no-int-to-ptr)
  }

  std::uint64_t& scalar(const Operand& operand) { return scalars[operand.reg.index]; }
  std::byte* vector(const Operand& operand) {
    const bool kept = operand.kind == Operand::Kind::reg;
    return kept ? vectors[operand.reg.index] : workbench.discarded.bytes.data();
  }
  FlagRegister& flag(const Operand& operand) { return flags[operand.reg.index]; }
  Bits& hyper(const Operand& operand) { return hypervectors[operand.reg.index]; }
  CounterRegister& counter(const Operand& operand) { return counters[operand.reg.index]; }

  /// A vector register, or a scalar spread over the lanes of broadcast register `slot`.
  const std::byte* lanes(const Operand& operand, std::uint32_t bytes, std::size_t slot) {
    return operand.is(File::vector) ? vector(operand) : broadcast(bits(operand), bytes, slot);
  }

  [[nodiscard]] bool active(const Instruction& instruction, std::size_t lane) const {
    return !instruction.masked ||
           bit_at(flags[instruction.mask], lane) != instruction.mask_inverted;
  }

  /// Copies the active lanes of `workbench.result` into the instruction's first operand.
  void keep_result(const Instruction& instruction, std::uint32_t bytes);

  /// Tells the machine how much data the instruction works on.
  void works_on(std::uint32_t elements, std::uint32_t element_bits) {
    record.elements = elements;
    record.bits = element_bits;
  }

 private:
  [[nodiscard]] std::uint64_t step(const Operand& address) const {
    return address.has_step_register ? scalars[address.step_register]
                                     : static_cast<std::uint64_t>(address.step);
  }
  const std::byte* broadcast(std::uint64_t value, std::uint32_t bytes, std::size_t slot);
};

}  // namespace hdcsim
