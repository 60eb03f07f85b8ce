#include "models/physical/bill.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "isa/numbers/operand_classes.hpp"

namespace hdcsim {

Bill::Bill(const Architecture& machine, const Statistics& statistics, const Technology& technology)
    : architecture(machine),
      cores(static_cast<double>(machine.cores())),
      clusters(size("clusters")),
      statistics_(statistics),
      technology_(technology) {}

double Bill::size(const std::string& key) const {
  return static_cast<double>(architecture.integer(key));
}

double Bill::count(const std::string& key) const {
  return statistics_.counters.empty() ? 0 : static_cast<double>(statistics_.counters.at(key));
}

// A power law through the table's two sizes.
double Bill::sram_energy(double bytes, double capacity) const {
  constexpr double kSmall = 8 << 10;
  constexpr double kLarge = 1 << 20;
  const double small = price("energy.sram_8kb");
  const double exponent = std::log(price("energy.sram_1mb") / small) / std::log(kLarge / kSmall);
  return bytes / kWordBytes * small * std::pow(std::max(capacity, kWordBytes) / kSmall, exponent);
}

double Bill::sram_area(double bytes) const { return 8 * bytes * price("area.sram_bit"); }
double Bill::port_area(double bytes) const { return 8 * bytes * price("area.register_bit"); }

double Bill::queue_area(double entries) const {
  constexpr double kEntryBits = 128;  // an address, a size and who waits
  return entries * kEntryBits * price("area.register_bit");
}

double Bill::network_area(double ports, double bits) const {
  return ports * bits * std::log2(std::max(2 * ports, 2.0)) * price("area.switch_bit");
}

double Bill::merged_area(const std::vector<double>& areas) const {
  const double largest = std::ranges::max(areas);
  const double others = std::accumulate(areas.begin(), areas.end(), 0.0) - largest;
  return largest + (1 - price("area.shared_datapath")) * others;
}

double Bill::cache_area(const std::string& level) const {
  constexpr double kTagBits = 32;  // of a line, besides two for each sector
  const double bytes = size(level + ".bytes");
  const double tag_bytes = (kTagBits + 2 * size("global.sectors")) / 8;
  return sram_area(bytes + bytes / size("global.line_bytes") * tag_bytes) +
         size(level + ".ways") * price("area.sram_bank") + queue_area(size(level + ".outstanding"));
}

double Bill::mac_energy() const {
  double picojoules = 0;
  for (const std::string_view operands : kOperandClasses) {
    const std::string name(operands);
    picojoules += count("tile.macs." + name) * price("energy.mac." + name);
  }
  return picojoules;
}

}  // namespace hdcsim
