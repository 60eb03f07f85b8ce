#include "models/physical/bill.hpp"
#include "models/units/encoder/encoder.hpp"

namespace hdcsim {

// It is so many lanes of one bit.
void describe_encoder(Bill& bill) {
  const double lanes = bill.size("encoder.width_bits");
  if (lanes == 0) return;
  const double bits = bill.size("encoder.counter_bits");
  const double bundlers = bill.size("encoder.bundlers");
  const double registers = bill.size("encoder.registers");
  const Circuit held = bill.flip_flops(1) + bill.muxes(1);  // a bit that can keep its value

  // Each stage takes an item, a register or a bundler's signs; a wire does the rotating.
  const Circuit choice = bill.muxes(1, 1 + bundlers + std::min(registers, 1.0));
  const Circuit reading = 2 * bill.muxes(1, registers);
  const Circuit front = bill.within("encoder.overhead",
                                    reading.then(2 * choice).then(bill.xors(1) + bill.muxes(1)), 1);
  const Circuit bundler =
      bill.within(1, "encoder.counter_bits", bill.counter(bits), 0) + bits * held + choice;
  const Circuit threshold = bill.gates(bits) + choice + held;
  bill.in_each_core(lanes * (front + registers * held + bundlers * bundler + threshold));

  // A step by one changes two bits of a counter on average.
  bill.charge("encoder.steps", front.picojoules + std::min(2 / bits, 1.0) * bundler.picojoules);
  bill.charge("encoder.window_bits", (held + bill.xors(1)).picojoules);
}

void describe_items(Bill& bill) {
  const double lanes = bill.size("encoder.width_bits");
  if (lanes == 0) return;
  // An item and its key are read in one cycle, from two banks.
  const Memory bank = bill.memory(bill.size("encoder.item_bytes") / 2, lanes);
  bill.in_each_core(2 * bank + bill.within("encoder.overhead", {}, 0, bank.nanoseconds));
  bill.charge("encoder.item_bits_read", bank.picojoules / lanes);
  bill.charge("encoder.item_bits_written", bank.write_picojoules / lanes);
  if (bill.is("encoder.generator", "none")) return;
  // A cell of rule 90 is the xor of its neighbours. An LFSR that leaps a whole row takes more.
  const Circuit cell = bill.flip_flops(1) + bill.muxes(1) +
                       bill.xors(bill.is("encoder.generator", "rule90") ? 1 : 3);
  bill.in_each_core(2 * lanes * cell);
  bill.charge("encoder.generated_bits", cell.picojoules);
}

}  // namespace hdcsim
