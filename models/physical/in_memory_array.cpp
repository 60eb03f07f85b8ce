#include "models/physical/in_memory_array.hpp"

#include <cmath>

namespace hdcsim {

// These two follow ZigZag's fits at 28 nm, whose areas are those of placed circuits.
Circuit Parts::converter(double bits, double rows) const {
  const double scale = figure("array.converter");
  const double codes = std::exp2(bits);
  const double a_code = std::pow(10, 1.206 - 0.0369 * bits);
  return {.square_um = scale * codes * a_code * figure("layout.density"),
          .picojoules = scale * (0.1 * bits + 1e-6 * codes * codes) * supply_.volts * supply_.volts,
          .nanoseconds = bits * (0.00653 * rows + 0.64) * logic_.delay};
}

Circuit Parts::row_driver(double bits) const {
  const double picofarads = bits > 1 ? 0.05 * bits * figure("array.converter") : 0;
  return {.picojoules = picofarads * supply_.volts * supply_.volts};
}

InMemoryArray::InMemoryArray(const Parts& parts, const ArrayShape& shape) {
  constexpr double kGuardBits = 8;  // of a column's total, for the reads that it sums
  const auto figure = [&](const char* key) { return parts.technology().figure(key); };
  const auto& [cells, rows, columns, depth, input_bits, cell_bits, adc_bits] = shape;
  const bool digital = cells == "digital";
  const double crossings = rows * columns;
  const double sum_bits =
      (digital ? std::log2(rows) + input_bits + cell_bits : adc_bits) + kGuardBits;
  Circuit logic = columns * (parts.full_adders(sum_bits) + parts.flip_flops(sum_bits));
  Circuit storage;
  if (cells == "pcm") {
    // Two cells, for the two signs.
    storage = {.square_um = 2 * crossings * depth * figure("pcm.area"),
               .picojoules = crossings * figure("pcm.read_energy")};
    write_picojoules = 2 * figure("pcm.write_energy");
    write_nanoseconds = figure("pcm.write_delay");
  } else {
    const Memory column = parts.sram(rows * depth * cell_bits / 8, cell_bits);
    constexpr double kWordBits = 64;
    const Memory all = parts.sram(crossings * depth * cell_bits / 8, kWordBits);
    storage = all.using_up(0);
    write_picojoules = all.write_picojoules / kWordBits * cell_bits;
    write_nanoseconds = column.nanoseconds;
    logic =
        logic + parts.gates(crossings * cell_bits * (digital ? input_bits : figure("array.cell")));
  }

  Circuit edges;
  if (digital) {
    // The trees are of the smallest gates, and their carries ripple.
    logic = logic + parts.full_adders(crossings * (cell_bits * input_bits + 1));
    const double adders = std::log2(rows * input_bits) + sum_bits;
    edges.nanoseconds = figure("array.delay") *
                        (parts.gates(1).nanoseconds + adders * parts.full_adders(1).nanoseconds);
  } else {
    edges = columns * parts.converter(adc_bits, rows) + rows * parts.row_driver(input_bits);
  }
  Circuit& whole = *this;
  whole = storage.taking(0) +
          logic.taking(0).using_up(figure("array.activity") * logic.picojoules) + edges;
}

}  // namespace hdcsim
