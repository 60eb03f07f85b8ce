// The hardware of a core, besides its units.
#include <cmath>

#include "models/machine/core.hpp"
#include "models/physical/bill.hpp"
#include "models/units/simd/simd_work.hpp"

namespace hdcsim {
namespace {

constexpr double kScalarBits = 64;

/// One for each issue slot, since any slot takes any scalar instruction.
Circuit scalar_units(Bill& bill) {
  const auto unit = [&](const char* counter, const char* latency, const Circuit& logic) {
    const Circuit built = bill.within(latency, logic, kScalarBits);
    bill.charge(counter, built.picojoules);
    return built;
  };
  const Circuit bypass = bill.muxes(2 * kScalarBits, bill.size("core.issue_width") + 1);
  Circuit all = unit("scalar.operations", "scalar.latency",
                     bypass.then(bill.adder(kScalarBits) + bill.network(kScalarBits, 1)));
  if (bill.size("core.has_multiplier") != 0)
    all = all + unit("scalar.multiplies", "scalar.multiply_latency",
                     bill.multiplier(kScalarBits, kScalarBits));
  if (bill.size("core.has_floats") != 0)
    all = all +
          unit("scalar.float_operations", "scalar.float_latency", bill.float_multiply_adder(53));
  if (bill.size("core.has_special") != 0) {
    // The same few adders go round and round, so fewer cycles need more of them in a row.
    const double in_a_row = std::max(kScalarBits / 4 / bill.size("scalar.divide_latency"), 1.0);
    const Circuit step =
        bill.muxes(kScalarBits, 4).then(bill.full_adders(2 * kScalarBits)).then(bill.adder(8));
    bill.charge("scalar.divisions", kScalarBits / 4 * step.picojoules);
    all = all + bill.within("scalar.divide_latency",
                            (in_a_row * step).taking(kScalarBits / 4 * step.nanoseconds), 0);
  }
  return all;
}

}  // namespace

void describe_core(Bill& bill) {
  constexpr double kProgramBytes = 4096;
  constexpr double kInstructionBits = 32;
  const double width = bill.size("core.issue_width");
  const double slots = bill.size("core.thread_slots");
  const Memory program = bill.memory(kProgramBytes, kInstructionBits * width);
  const Circuit decode = bill.within("core.branch_penalty", bill.gates(1500, 4),
                                     2 * kInstructionBits, program.nanoseconds);
  // A branch's compare, and the reading of a mask, have the cycle of issue and any that they add.
  const auto staged = [&](const std::string& latency, const Circuit& logic) {
    return bill.within(bill.size(latency) + 1, latency, logic, 0);
  };
  bill.in_each_core(staged("core.compare_latency", bill.comparator(kScalarBits)) +
                    staged("core.guard_latency", bill.muxes(bill.size("flags.bits"))));
  // Each slot checks its operands against the others', and chooses a thread by their order of age.
  const double order = slots * slots / 2 + (bill.is("core.policy", "greedy") ? slots : 0);
  const Circuit choose =
      bill.within(1, "core.issue_width",
                  (3 * width * bill.comparator(8))
                      .then(bill.gates(8 * slots + 2 * order, std::log2(slots * width) + 1)),
                  0);
  const Circuit slot = bill.unless_given((1 / width) * program + decode + choose, "area.issue_slot",
                                         "energy.instruction");
  bill.charge("instructions", slot.picojoules);
  bill.charge("core.emulated_steps", slot.picojoules);

  // A copy of the scalar registers for each operand that may be read in a cycle.
  const Memory scalars =
      bill.sram(slots * describe(File::scalar).count * kScalarBits / 8, kScalarBits);
  bill.charge("instructions", scalars.picojoules);
  bill.charge("scalar.operations", scalars.picojoules + scalars.write_picojoules);
  const Circuit threads =
      bill.flip_flops(slots * kRegisterCount + order + std::log2(bill.size("core.time_slice"))) +
      bill.within("core.swap_latency", bill.adder(16).then(bill.muxes(16, slots)), 16);
  bill.in_each_core(width * (slot + 2 * scalars + scalar_units(bill)) + threads);
  bill.in_each_cluster(bill.queue(bill.size("cluster.groups")));
}

void describe_registers(Bill& bill) {
  // Banks stand in for ports: three or four for each instruction that can run at once.
  const double at_once =
      std::min(bill.size("core.issue_width"),
               bill.size("simd.pipes") * (bill.size("simd.split_pipes") != 0 ? 4 : 1));
  const double banks = at_once * (3 + 1 / (1 + bill.size("simd.float.switch_cycles")));
  const double word = bill.size("simd.width_bits");
  // Each slice of the lanes has its part of every bank beside it.
  const double slices = std::max(word / 128, 1.0);
  const Memory bank = bill.sram(bill.size("core.register_bytes") / banks / slices, word / slices);
  const Circuit file = slices * banks * bank;
  const Circuit way = bill.muxes(word, banks).then(bill.wires(word, side_mm(banks * bank) / 2));
  const auto per_bit = [&](double picojoules) {
    const Circuit access{.picojoules = slices * picojoules + way.picojoules};
    return bill.unless_given(access, "", "energy.register", word / 64).picojoules / word;
  };
  const double read = per_bit(bank.picojoules);
  const double write = per_bit(bank.write_picojoules);
  for (const SimdKind& kind : kSimdKinds) bill.charge(kind.counter(), kind.operands * read + write);
  bill.charge("reduction.bits", read);
  bill.charge("tile.operand_bits", read);
  bill.charge("tile.sum_bits", (read + write) / 2);
  bill.charge("core.unit_bits", (read + write) / 2);
  bill.charge("load_store.loaded_bytes", 8 * write);
  bill.charge("load_store.stored_bytes", 8 * read);
  const double flags =
      bill.size("core.thread_slots") * bill.size("flags.count") * bill.size("flags.bits");
  // The stages before a pipe's first, whose time a bypass hides from dependent instructions.
  constexpr double kReadStages = 3;
  const Circuit ways = bill.within(kReadStages, "core.register_bytes", way, 0, bank.nanoseconds);
  bill.in_each_core(file + 3 * at_once * ways + bill.flip_flops(flags));
}

}  // namespace hdcsim
