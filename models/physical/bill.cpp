#include "models/physical/bill.hpp"

#include <cmath>

namespace hdcsim {
namespace {

double across(double square_um) { return 2.0 / 3 * side_mm({square_um}); }

}  // namespace

double side_mm(const Circuit& circuit) { return std::sqrt(circuit.square_um) / 1000; }

Bill::Bill(const Architecture& machine, const Parts& parts, const FloorPlan& plan, DieUnit& unit,
           FloorPlan& found)
    : Parts(parts),
      architecture(machine),
      cores(static_cast<double>(machine.cores())),
      clusters(size("clusters")),
      core_mm(across(plan.core)),
      cluster_mm(across(size("cluster.cores") * plan.core + plan.cluster)),
      chip_mm(std::hypot(std::sqrt(std::max(clusters, size("chip.clusters"))) * cluster_mm,
                         across(plan.rest))),
      unit_(unit),
      found_(found) {}

double Bill::size(const std::string& key) const {
  return architecture.parameter(key).kind == Parameter::Kind::real
             ? architecture.real(key)
             : static_cast<double>(architecture.integer(key));
}

void Bill::add(const Circuit& circuit, double copies, double& area_of_one) {
  area_of_one += circuit.square_um;
  unit_.square_mm += copies * circuit.square_um * 1e-6;
  unit_.leakage_watts += copies * circuit.microwatts * 1e-6;
  unit_.sleeping_watts += copies * circuit.sleeping_microwatts * 1e-6;
  unit_.clock_joules += copies * circuit.clock_picojoules * 1e-12;
}

void Bill::charge(const std::string& counter, double picojoules) {
  unit_.prices[counter] += picojoules * 1e-12;
}

Circuit Bill::within(double cycles, const std::string& parameter, const Circuit& logic, double bits,
                     double other_nanoseconds) {
  const double period = 1 / size("clock_ghz");
  const double latching = flip_flops(1).nanoseconds;
  const double path = logic.nanoseconds + other_nanoseconds;
  const double stage = path / cycles + latching;
  if (stage > unit_.nanoseconds) {
    unit_.nanoseconds = stage;
    unit_.slowest = parameter;
  }
  // Cycles that the clock does not need are spent waiting, which takes no flip-flops.
  const double stages = stage >= period ? cycles : std::ceil(path / (period - latching));
  const double haste = std::min(stage / period, 1.0);
  const double effort = 1 + technology().figure("layout.effort") * haste * haste * haste;
  return (effort * logic + flip_flops(std::max(stages, 1.0) * bits)).taking(0);
}

Circuit Bill::within(const std::string& parameter, const Circuit& logic, double bits,
                     double other_nanoseconds) {
  const double shared = architecture.parameter(parameter).least == 0 ? 1 : 0;
  return within(size(parameter) + shared, parameter, logic, bits, other_nanoseconds);
}

Circuit Bill::merged(const std::vector<Circuit>& datapaths) const {
  const Circuit* largest = &*std::ranges::max_element(datapaths, {}, &Circuit::square_um);
  const double own = 1 - technology().figure("area.shared_datapath");
  Circuit all;
  for (const Circuit& one : datapaths) all = all + (&one == largest ? 1 : own) * one;
  return all;
}

}  // namespace hdcsim
