#include "models/physical/estimate.hpp"

#include "models/physical/bill.hpp"

namespace hdcsim {

Estimate estimate(const Architecture& architecture, const Statistics& statistics,
                  const Technology& technology) {
  const Bill bill(architecture, statistics, technology);
  const double seconds =
      static_cast<double>(statistics.cycles) / (architecture.real("clock_ghz") * 1e9);
  const double leakage_per_square_mm = technology.figure("leakage.mw_per_mm2") * 1e-3 * seconds;

  Estimate total{technology.name, technology.hash()};
  for (const Declarations& block : all_declarations()) {
    for (const auto& [name, cost_of] : block.costs) {
      const Cost cost = cost_of(bill);
      const double square_mm = cost.square_um * 1e-6;
      const double leakage = square_mm * leakage_per_square_mm;
      total.units.push_back({name, cost.picojoules * 1e-12 + leakage, square_mm});
      total.joules += total.units.back().joules;
      total.leakage_joules += leakage;
      total.square_mm += square_mm;
    }
  }
  return total;
}

}  // namespace hdcsim
