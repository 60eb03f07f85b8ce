// Each hardware block declares itself once, in its source file. The machine is built
// from these declarations, and architecture files, estimates, profiles and reports follow them.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/parameter.hpp"
#include "models/kernel/statistics.hpp"

namespace hdcsim {

class Architecture;
class Bill;
class Unit;
struct Context;

struct CounterDeclaration {
  std::string key;
  std::string unit;
  std::string description;
};

/// What the block's `busy_cycles` are spent on. A profile can place only the first two in time.
enum class Work : std::uint8_t { arithmetic, accesses, between_issues };

/// How to make a resource ideal, to find out what it costs a run. The lists hold beginnings of
/// keys.
struct Ideal {
  std::string name;
  std::string description;
  std::vector<std::string> signs;    ///< counters that show a run used it; none if every run does
  std::vector<std::string> fastest;  ///< of these, those in cycles or passes take their least value
  std::vector<std::string> largest;  ///< these take their greatest
  std::vector<std::string> chosen;   ///< KEY=VALUE
  int place = 0;                     ///< if not the block's
};

/// A level of memory in the roofline.
struct Bandwidth {
  std::string name;
  std::vector<std::string> counters;  ///< of the bytes that it moved
  double (*gigabytes_a_second)(const Architecture&);
};

/// A row of the estimates, and the function that describes its hardware.
struct CostDeclaration {
  std::string name;
  void (*describe)(Bill&);
};

/// Parameters that can make a machine faster at no cost in area, energy or clock.
struct Idealisation {
  std::vector<std::string> keys;  ///< their beginnings
  std::string reason;
  /// Says what no chip could do, or nothing. Null where any value could be built.
  std::string (*warning)(const Architecture&) = nullptr;
};

/// Gives null if the architecture leaves the unit out.
using Build = std::unique_ptr<Unit> (*)(const char* name, const Context&);

struct Declarations {
  std::string title;
  int place = 500;  ///< reports list blocks in this order, and then by name
  std::vector<Parameter> parameters;
  std::vector<CounterDeclaration> counters;
  std::vector<CauseDeclaration> causes;
  Work work = Work::between_issues;
  std::vector<Ideal> ideals;
  std::vector<Bandwidth> bandwidths;
  std::vector<CostDeclaration> costs;
  std::vector<Idealisation> idealisations;
  /// Throws an InputError if values that are each in range do not fit together.
  void (*check)(const Architecture&) = nullptr;

  Build in_core = nullptr;
  Build in_cluster = nullptr;
  bool acts = false;  ///< the cluster's unit is an Actor, and needs a slot of the clock
  std::string name;   ///< of its folder in models/units; filled in for it
};

/// A latency or an interval of at least `least` cycles.
inline Parameter cycles_parameter(std::string key, std::int64_t value, std::string description,
                                  double least = 1) {
  constexpr double kMostCycles = 1e6;
  return integer_parameter(std::move(key), value, least, kMostCycles, "cycles",
                           std::move(description));
}

/// The machine's own blocks, and NAME_unit() of each folder models/units/NAME.
const std::vector<Declarations>& all_declarations();

std::vector<Ideal> all_ideals();

/// A sentence for each idealised setting of the machine.
std::vector<std::string> idealised_in(const Architecture& architecture);

/// Of a unit in Statistics::units.
Work work_of(const std::string& unit);

/// The Markdown page docs/parameters.md.
std::string parameter_reference();

}  // namespace hdcsim
