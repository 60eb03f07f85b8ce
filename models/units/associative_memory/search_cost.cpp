#include "models/units/associative_memory/search_cost.hpp"

#include <cmath>

#include "models/physical/in_memory_array.hpp"

namespace hdcsim {
namespace {

double stored_bits(const Bill& bill) { return bill.size("am.classes") * bill.size("am.dimension"); }
double step_bits(const Bill& bill) { return bill.size("am.rows") * bill.size("am.width_bits"); }
Memory digital_store(const Bill& bill) {
  return bill.memory(stored_bits(bill) / 8, step_bits(bill));
}

}  // namespace

void describe_search(Bill& bill) {
  if (bill.is("am.kind", "none")) return;
  const bool digital = bill.is("am.kind", "digital");
  const double width = bill.size("am.width_bits");
  const double classes = bill.size("am.classes");
  const double dimension = bill.size("am.dimension");
  const double bits = std::ceil(std::log2(dimension + 1));
  const Circuit held = bill.flip_flops(1) + bill.muxes(1);

  // The query waits in a register, of which each step takes a part.
  const Circuit part = bill.muxes(width, std::ceil(dimension / width));
  const double arrays = std::ceil(width / bill.size("am.array_rows"));
  const Circuit count =
      digital ? bill.xors(width).then(bill.popcount(width)) : bill.full_adders((arrays - 1) * bits);
  const double cycles = bill.size("am.interval") + bill.size("am.overhead");
  const Circuit row = bill.within(cycles, "am.overhead", count, bits,
                                  digital ? digital_store(bill).nanoseconds : 0) +
                      bill.within("am.interval", bill.adder(bits), bits);
  bill.charge("am.steps", (part + bill.size("am.rows") * row).picojoules);

  // Each class keeps its distance, and is a leaf of the tree that finds the least.
  const Circuit leaf =
      bits * held + bill.within(1, "am.classes",
                                bill.comparator(bits).then(bill.muxes(bits + std::log2(classes))),
                                0);
  bill.charge("am.distances", leaf.picojoules);
  bill.in_each_core(dimension * held + part + bill.size("am.rows") * row + classes * leaf);
}

void describe_class_store(Bill& bill) {
  if (bill.is("am.kind", "none")) return;
  if (bill.is("am.kind", "digital")) {
    const Memory store = digital_store(bill);
    bill.in_each_core(store + bill.within("am.write_cycles", {}, 0, store.nanoseconds));
    bill.charge("am.steps", store.picojoules);
    bill.charge("am.written_bits", store.write_picojoules / step_bits(bill));
    return;
  }
  // A CAM's match line is read with as many bits as make it exact.
  const bool cam = bill.is("am.kind", "cam");
  const double rows = std::min(bill.size("am.array_rows"), bill.size("am.width_bits"));
  const double arrays = bill.size("am.width_bits") / rows;
  const InMemoryArray array(
      bill, {.cells = cam ? "sram" : "pcm",
             .rows = rows,
             .columns = bill.size("am.rows"),
             .depth = std::max(stored_bits(bill) / step_bits(bill), 1.0),
             .adc_bits = cam ? std::ceil(std::log2(rows + 1)) : bill.size("am.adc_bits")});
  bill.in_each_core(arrays * array + bill.within("am.interval", {}, 0, array.nanoseconds) +
                    bill.within("am.write_cycles", {}, 0, array.write_nanoseconds));
  bill.charge("am.steps", arrays * array.picojoules);
  bill.charge("am.written_bits", array.write_picojoules);
}

}  // namespace hdcsim
