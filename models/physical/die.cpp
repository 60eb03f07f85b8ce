#include "models/physical/die.hpp"

#include "models/kernel/modules.hpp"
#include "models/physical/bill.hpp"

namespace hdcsim {
namespace {

/// A user's module has its own area and energy. Returns whether one stands in for this unit.
bool describe_module(Bill& bill, const std::string& unit) {
  const custom::Modules* modules = bill.architecture.modules.get();
  const auto describe = [&](const auto& module, bool in_core) {
    if (!module.make) return false;
    const Circuit circuit{.square_um = module.square_mm * 1e6};
    in_core ? bill.in_each_core(circuit) : bill.in_each_cluster(circuit);
    bill.charge(module_counter(unit).key, 1e-3);
    return true;
  };
  if (modules == nullptr) return false;
  if (unit == "tile") return describe(modules->tile, bill.is("tile.placement", "core"));
  if (unit == "shared") return describe(modules->shared, false);
  if (unit == "am") return describe(modules->am, true);
  return unit == "classes" && modules->am.make;
}

/// `plan` gives the lengths of the wires, and is then replaced by what these units add up to.
std::vector<DieUnit> price_units(const Architecture& machine, const Parts& parts, FloorPlan& plan) {
  std::vector<DieUnit> units;
  FloorPlan found;
  for (const Declarations& block : all_declarations()) {
    for (const auto& [name, describe] : block.costs) {
      Bill bill(machine, parts, plan, units.emplace_back(DieUnit{name}), found);
      if (!describe_module(bill, name)) describe(bill);
    }
  }
  plan = found;
  return units;
}

}  // namespace

Declarations physical_declarations() {
  // clang-format off
  return {.title = "Technology and power", .place = 15, .parameters = {
    {.key = "technology", .kind = Parameter::Kind::path, .value = "45nm", .description = "65nm, 45nm, 28nm, 22nm, 7nm or a file. `--technology` overrides it."},
    real_parameter("voltage", 0, 0, 5, "V", "Of the logic; 0 for the technology's nominal."),
    choice_parameter("power.logic_cells", {"fast", "low-leakage"}, "Of all gates and flip-flops."),
    choice_parameter("power.memory_cells", {"fast", "low-leakage"}, "Of all SRAMs."),
    boolean_parameter("power.gating", false, "Switches cut the logic's supply between samples. State is kept."),
    real_parameter("power.sample_rate_hz", 0, 0, 1e12, "queries a second", "The machine sleeps between them. 0 for one straight after another."),
    integer_parameter("chip.clusters", 0, 0, 1 << 20, "clusters", "Of a larger chip that the machine is a part of, and whose wires it crosses; 0 if it is whole."),
  }};
  // clang-format on
}

Die::Die(const Architecture& architecture, const Technology& table)
    : technology(table.name), technology_hash(table.hash()) {
  const Supply supply = Supply::of(architecture, table);
  const Parts parts(table, supply);
  volts = supply.volts;
  clock_ghz = architecture.real("clock_ghz");
  FloorPlan plan;
  price_units(architecture, parts, plan);
  units = price_units(architecture, parts, plan);
  if (!supply.power_gated) return;
  const Circuit gate = parts.gates(1);
  const double gates = total(&DieUnit::square_mm) * 1e6 / gate.square_um;
  wake_joules = table.figure("sleep.wake") * gates * gate.picojoules * 1e-12;
}

double Die::total(double DieUnit::* figure) const {
  double sum = 0;
  for (const DieUnit& unit : units) sum += unit.*figure;
  return sum;
}

const DieUnit& Die::slowest_unit() const {
  return *std::ranges::max_element(units, {}, &DieUnit::nanoseconds);
}

double Die::joules(const Statistics& run, const DieUnit& unit) const {
  double sum =
      unit.leakage_watts * seconds(run) + unit.clock_joules * static_cast<double>(run.cycles);
  if (run.counters.empty()) return sum;
  for (const auto& [key, price] : unit.prices) sum += price * static_cast<double>(run.count(key));
  return sum;
}

double Die::joules(const Statistics& run) const {
  double sum = 0;
  for (const DieUnit& unit : units) sum += joules(run, unit);
  return sum;
}

}  // namespace hdcsim
