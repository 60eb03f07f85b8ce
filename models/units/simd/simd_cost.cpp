// The SIMD unit's hardware.
#include "models/physical/bill.hpp"
#include "models/units/simd/simd_unit.hpp"

namespace hdcsim {
namespace {

constexpr double kLaneBits = 32;

/// The logic that does such work on one lane.
Circuit lane_logic(const Bill& bill, SimdWork work, double lanes) {
  using enum SimdWork;
  const Circuit choose = bill.muxes(kLaneBits, 4);
  switch (work) {
    case logic:
      return bill.xors(kLaneBits).then(choose);
    case integer:
      return (bill.adder(kLaneBits) + bill.network(kLaneBits, 1)).then(choose);
    case multiply:
      return bill.multiplier(kLaneBits, kLaneBits);
    case count:
      return 2 * bill.counter(kLaneBits / 2);
    case floating:
      return bill.float_adder(24);
    case float_multiply:
      return bill.float_multiply_adder(24);
    case popcount:
      return bill.popcount(kLaneBits);
    case permute:
      return (1 / lanes) * bill.network(std::max(lanes, 2.0), kLaneBits) +
             bill.network(kLaneBits, 1);
    case special: {  // a table, and a polynomial of the second degree
      const Circuit term = bill.multiplier(24, 32);
      return bill.gates(2000, 6).then(term).then(term).then(bill.float_adder(24));
    }
    default: {  // SplitMix64, whose word is two lanes
      const Circuit round = bill.xors(64).then(bill.multiplier(64, 64));
      return 0.5 * (bill.adder(64) + 2 * round);
    }
  }
}

}  // namespace

void describe_simd(Bill& bill) {
  const double lanes = bill.size("simd.width_bits") / kLaneBits;
  const bool own_network = bill.size("simd.permute.crossbar_passes") == 0;
  std::vector<Circuit> pipes;
  for (const std::string pipe : {"integer", "float", "special", "permute"}) {
    const std::string key = "simd." + pipe;
    Circuit lane;
    for (const SimdKind& kind : kSimdKinds) {
      if (kind.pipe != pipe || emulated_steps(kind.work, bill.architecture) > 0) continue;
      Circuit logic = lane_logic(bill, kind.work, lanes);
      // The generator needs no operand, so it works ahead of its instruction.
      const bool generates = kind.operands == 0;
      if (generates) logic = (logic + bill.flip_flops(8 * kLaneBits)).taking(0);
      if (kind.work == SimdWork::permute && !own_network)
        logic =
            1 / bill.size(key + ".crossbar_passes") * bill.wires(2 * kLaneBits, bill.cluster_mm);
      // Its stages hold two words; bitwise work leaves after the first, with one.
      const double staged = kind.work == SimdWork::logic || kind.work == SimdWork::count ? 1 : 2;
      const Circuit built = bill.within(key + ".latency", logic, staged * kLaneBits);
      bill.charge(kind.counter(),
                  bill.unless_given(built, "", "energy.lane").picojoules / kLaneBits);
      // The kinds share a pipe's flip-flops, and `vrand` the integer pipe's generator.
      if (kind.work != SimdWork::random_lanes) lane = bill.merged({lane, built});
    }
    // A pipe that takes a beat every I cycles needs only 1/I of the lanes, but at least one.
    const double built_lanes = std::max(lanes / bill.size(key + ".interval"), std::min(lanes, 1.0));
    pipes.push_back(
        built_lanes * bill.unless_given(lane, "area.lane." + pipe, "") +
        (lane.square_um > 0 ? bill.within(key + ".interval", bill.counter(4), 0) : Circuit{}));
  }
  const Circuit all = bill.size("simd.split_pipes") != 0 ? pipes[0] + pipes[1] + pipes[2] + pipes[3]
                                                         : bill.merged(pipes);
  // On the float pipe, the multiplier no longer shares the adders' operands and flip-flops.
  if (bill.is("simd.multiply_pipe", "float"))
    bill.in_each_core(bill.size("simd.pipes") * lanes * bill.muxes(2 * kLaneBits));
  const Circuit compare = lanes * bill.within("flags.latency", bill.comparator(kLaneBits), 1);
  bill.in_each_core(bill.size("simd.pipes") * (all + compare));
}

}  // namespace hdcsim
