// Cells and wires, and what the supply does to them.
#include "models/physical/parts.hpp"

#include <cmath>

#include <fmt/core.h>

namespace hdcsim {
namespace {

/// A gate's delay, but for a factor: the alpha-power law, which below the threshold turns smoothly
/// into a current that falls tenfold in 83 mV.
double slowness(double volts, double threshold) {
  constexpr double kAlpha = 1.3;
  constexpr double kKnee = 0.047;
  const double drive = kKnee * std::log1p(std::exp((volts - threshold) / kKnee));
  return volts / std::pow(drive, kAlpha);
}

}  // namespace

Supply Supply::of(const Architecture& machine, const Technology& technology) {
  const double volts = machine.real("voltage");
  const double least = technology.figure("supply.least");
  const double most = technology.figure("supply.most");
  if (volts != 0 && (volts < least || volts > most)) {
    throw InputError(machine.origin("voltage"),
                     fmt::format("'voltage' is {}, but {} works from {} to {} V", volts,
                                 technology.name, least, most));
  }
  return {volts > 0 ? volts : technology.figure("supply.nominal"),
          machine.choice("power.logic_cells") != "fast",
          machine.choice("power.memory_cells") != "fast", machine.boolean("power.gating")};
}

Parts::Parts(const Technology& technology, const Supply& supply)
    : technology_(technology),
      supply_(supply),
      logic_(scale_at(supply.volts, supply.low_leakage_logic)),
      memory_(scale_at(std::max(supply.volts, figure("supply.least_for_memory")),
                       supply.low_leakage_memory)) {}

Parts::Scale Parts::scale_at(double volts, bool low_leakage) const {
  const double nominal = figure("supply.nominal");
  const double share = volts / nominal;
  const double threshold = figure(low_leakage ? "low_leakage.threshold" : "supply.threshold");
  const auto of_cells = [&](const char* key) { return low_leakage ? figure(key) : 1; };
  return {share * share * of_cells("low_leakage.energy"),
          slowness(volts, threshold) / slowness(nominal, threshold) * of_cells("low_leakage.delay"),
          // The drain lowers the barrier: the current is tenfold for each volt.
          share * std::pow(10, volts - nominal) * of_cells("low_leakage.leakage")};
}

Circuit Parts::powered(Circuit nominal, const Scale& scale, double asleep) const {
  if (const auto leakage = technology_.given("leakage.mw_per_mm2"))
    nominal.microwatts = *leakage * 1e-3 * nominal.square_um;
  const double microwatts = nominal.microwatts * scale.leakage;
  return {nominal.square_um * (supply_.power_gated ? 1 + figure("sleep.area") : 1),
          nominal.picojoules * scale.energy,
          nominal.nanoseconds * scale.delay,
          nominal.clock_picojoules * scale.energy,
          microwatts,
          microwatts * (supply_.power_gated ? asleep : 1)};
}

Circuit Parts::gates(double count, double depth) const {
  return count * powered({.square_um = figure("gate.area"),
                          .picojoules = figure("gate.energy") * figure("layout.energy"),
                          .nanoseconds = depth * figure("gate.delay"),
                          .microwatts = figure("gate.leakage")},
                         logic_, figure("sleep.logic"));
}

Circuit Parts::cell(const std::string& name) const {
  return gates(figure(name + ".area"), figure(name + ".delay"));
}

Circuit Parts::muxes(double bits, double ways) const {
  if (ways <= 1) return {};
  const Circuit level = unless_given(bits * cell("mux"), "area.switch_bit", "", bits);
  const double levels = std::ceil(std::log2(ways));
  // Only the chosen input's path through the tree switches.
  return ((ways - 1) * level)
      .taking(levels * level.nanoseconds)
      .using_up(levels * level.picojoules);
}

Circuit Parts::flip_flops(double bits) const {
  Circuit one = unless_given(cell("flip_flop"), "area.register_bit", "");
  one.clock_picojoules = one.picojoules * figure("layout.clock");
  one.sleeping_microwatts = one.microwatts * (supply_.power_gated ? figure("sleep.state") : 1);
  return bits * one;
}

Circuit Parts::wires(double bits, double millimetres) const {
  millimetres /= std::sqrt(figure("layout.density"));
  const Circuit repeaters = gates(bits * millimetres * figure("wire.area"));
  // A repeated wire's delay goes with the root of its drivers'.
  return repeaters.taking(millimetres * figure("wire.delay") * std::sqrt(logic_.delay))
      .using_up(bits * millimetres * figure("wire.energy") * logic_.energy);
}

Circuit Parts::unless_given(const Circuit& circuit, const std::string& area_key,
                            const std::string& energy_key, double copies) const {
  Circuit block = circuit;
  if (const auto area = technology_.given(area_key); area && circuit.square_um > 0) {
    const double gated = powered({.square_um = copies * *area}, logic_, 1).square_um;
    block = (gated / circuit.square_um * circuit).taking(circuit.nanoseconds);
  }
  const auto energy = technology_.given(energy_key);
  return block.using_up(energy ? copies * *energy * logic_.energy : circuit.picojoules);
}

}  // namespace hdcsim
