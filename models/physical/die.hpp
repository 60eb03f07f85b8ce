// A machine as silicon: its area, the clock that it can meet, and the price of all that it counts.
// None of this needs a run. docs/energy.md explains the model.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "models/kernel/architecture.hpp"
#include "models/kernel/declarations.hpp"
#include "models/physical/technology.hpp"

namespace hdcsim {

Declarations physical_declarations();

/// All the units of one kind together.
struct DieUnit {
  std::string name;
  double square_mm = 0;
  double leakage_watts = 0;
  double sleeping_watts = 0;
  double clock_joules = 0;               ///< in every cycle
  std::map<std::string, double> prices;  ///< in joules, by counter or "instructions"
  double nanoseconds = 0;                ///< between two flip-flops, on its slowest path
  std::string slowest;                   ///< the parameter that bounds that path
};

struct Die {
  /// Throws InputError if the technology does not work at the machine's voltage.
  Die(const Architecture& architecture, const Technology& table);

  [[nodiscard]] double total(double DieUnit::* figure) const;
  [[nodiscard]] const DieUnit& slowest_unit() const;
  [[nodiscard]] double max_clock_ghz() const { return 1 / slowest_unit().nanoseconds; }
  [[nodiscard]] bool meets_clock() const { return clock_ghz <= max_clock_ghz(); }

  [[nodiscard]] double seconds(const Statistics& run) const {
    return static_cast<double>(run.cycles) / (clock_ghz * 1e9);
  }
  /// Of a run or any part of one, leakage included.
  [[nodiscard]] double joules(const Statistics& run) const;
  [[nodiscard]] double joules(const Statistics& run, const DieUnit& unit) const;
  [[nodiscard]] double leakage_joules(const Statistics& run) const {
    return total(&DieUnit::leakage_watts) * seconds(run);
  }

  std::string technology;
  std::string technology_hash;
  double volts = 0;
  double clock_ghz = 0;
  double wake_joules = 0;      ///< to come out of sleep
  std::vector<DieUnit> units;  ///< the same ones in the same order for every machine
};

}  // namespace hdcsim
