#include "models/kernel/statistics.hpp"

#include <stdexcept>

#include "models/kernel/declarations.hpp"

namespace hdcsim {

Statistics Statistics::declared() {
  Statistics statistics;
  for (const Declarations& block : all_declarations()) {
    for (const CounterDeclaration& counter : block.counters) statistics.counters[counter.key] = 0;
  }
  return statistics;
}

std::uint64_t& Statistics::counter(std::string_view key) {
  const auto found = counters.find(key);
  if (found == counters.end()) throw std::logic_error("undeclared counter " + std::string(key));
  return found->second;
}

std::uint64_t& Statistics::add_unit(const std::string& unit, std::uint64_t count) {
  units[unit] += count;
  return counter(unit + ".busy_cycles");
}

std::map<std::string, double> Statistics::utilisation() const {
  std::map<std::string, double> shares;
  for (const auto& [unit, count] : units) {
    const auto busy = static_cast<double>(counters.at(unit + ".busy_cycles"));
    shares[unit] = cycles == 0 ? 0 : busy / static_cast<double>(cycles * count);
  }
  return shares;
}

Statistics Statistics::since(const Statistics& earlier) const {
  Statistics change = *this;
  change.cycles -= earlier.cycles;
  change.instructions -= earlier.instructions;
  for (std::size_t i = 0; i < breakdown.size(); ++i) change.breakdown[i] -= earlier.breakdown[i];
  for (const auto& [key, count] : earlier.counters) change.counters[key] -= count;
  return change;
}

Statistics& Statistics::operator+=(const Statistics& later) {
  cycles += later.cycles;
  instructions += later.instructions;
  for (std::size_t i = 0; i < breakdown.size(); ++i) breakdown[i] += later.breakdown[i];
  for (const auto& [key, count] : later.counters) counters[key] += count;
  units = later.units;
  return *this;
}

}  // namespace hdcsim
