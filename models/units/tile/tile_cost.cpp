// The tile unit's hardware.
#include <cmath>

#include "isa/numbers/operand_classes.hpp"
#include "models/physical/bill.hpp"
#include "models/units/tile/tile_unit.hpp"

namespace hdcsim {
namespace {

constexpr double kSumBits = 32;

/// A product, and its place in the tree that sums a cell's products.
Circuit product_of(const Parts& parts, std::string_view operands) {
  static const std::map<std::string_view, double> bits_multiplied{
      {"f64", 53}, {"f32", 24}, {"f16", 11}, {"bf16", 8}, {"f8", 4},
      {"f4", 2},   {"i32", 32}, {"i16", 16}, {"i8", 8}};
  if (operands == "b1") return parts.xors(1).then(parts.full_adders(1));
  const double bits = bits_multiplied.at(operands);
  const Circuit product = parts.multiplier(bits, 2 * bits);
  if (operands.starts_with('i')) return product.then(parts.full_adders(2 * bits));
  // Floats are aligned to the greatest exponent, in a window a little wider than they are.
  const double window = 2 * bits + 8;
  return (product + 2 * parts.adder(std::log2(bits) + 4))
      .then(parts.network(window, 1))
      .then(parts.full_adders(window));
}

Circuit cell_of(Bill& bill) {
  const bool broadcast = bill.is("tile.dataflow", "broadcast");
  // A systolic array's results have the time in which it drains.
  const double cycles = bill.size("tile.result_latency") +
                        (broadcast ? 0 : bill.size("tile.rows") + bill.size("tile.columns"));
  // Between products the sum is kept in carry-save form; a chain must finish it.
  const Circuit keep = bill.full_adders(kSumBits).then(bill.full_adders(kSumBits)) +
                       bill.flip_flops(broadcast ? kSumBits : 3 * kSumBits);
  std::vector<Circuit> multipliers;
  Circuit finish = bill.adder(kSumBits);
  for (const std::string_view operands : kOperandClasses) {
    const std::string name(operands);
    if (bill.size("tile.rate." + name) == 0) continue;
    const double rate = std::max(bill.size("tile.rate." + name), kLeastTileRate);
    if (!name.starts_with('i') && name != "b1") finish = bill.float_adder(24);
    const Circuit product = product_of(bill, name);
    Circuit mac = bill.within(cycles, "tile.result_latency", product,
                              std::sqrt(product.square_um / bill.gates(1).square_um) / 2);
    mac = mac.using_up(mac.picojoules + keep.picojoules / std::max(rate, 1.0));
    mac = bill.unless_given(mac, "area.mac." + name, "energy.mac." + name);
    bill.charge("tile.array_macs." + name, mac.picojoules);
    multipliers.push_back(rate * mac);
  }
  if (multipliers.empty()) return {};
  // Floats that are not added one at a time need a sum wide enough to hold them all exactly.
  const Circuit exact =
      bill.size("tile.serial_floats") != 0 ? Circuit{} : bill.full_adders(kSumBits / 2);
  return bill.merged(multipliers) + keep + exact + bill.within("tile.chain_latency", finish, 0);
}

}  // namespace

void describe_tile(Bill& bill) {
  if (bill.is("tile.placement", "none")) return;
  const double edges = bill.size("tile.rows") + bill.size("tile.columns");
  const Circuit cells = bill.size("tile.rows") * bill.size("tile.columns") * cell_of(bill);
  if (cells.square_um == 0) return;
  // An operand crosses the array: from its middle in one cycle, or from each cell to the next.
  const double side = side_mm(cells);
  const double reach = bill.is("tile.dataflow", "broadcast") ? side / 2 : 2 * side / edges;
  const Circuit array = cells + bill.wires(edges * kSumBits, side) +
                        bill.within(1, "tile.dataflow", bill.gates(edges * kSumBits, 2), 0,
                                    bill.wires(1, reach).nanoseconds) +
                        bill.within("tile.enable_latency", bill.gates(edges, std::log2(edges)), 1);
  const bool own = bill.is("tile.placement", "core");
  own ? bill.in_each_core(array) : bill.in_each_cluster(array);

  const Circuit way = bill.wires(1, own ? 0 : bill.cluster_mm);
  bill.charge("tile.operand_bits", bill.wires(1, side).picojoules + way.picojoules);
  bill.charge("tile.sum_bits", bill.wires(1, side / 2).picojoules + way.picojoules);
  const double port = 8 * (bill.size("tile.load_bytes") + bill.size("tile.store_bytes"));
  bill.in_each_core(bill.queue(bill.size("tile.queue")) +
                    bill.within("tile.move_latency", bill.muxes(port), port,
                                bill.wires(1, bill.core_mm).nanoseconds));
}

}  // namespace hdcsim
