#include "models/physical/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "models/memory/dram_device.hpp"
#include "models/physical/operand_classes.hpp"

namespace hdcsim {
namespace {

constexpr double kLaneBits = 32;      ///< what the figures for logic are given for
constexpr double kWordBytes = 8;      ///< what the figures for memories are given for
constexpr double kEntryBits = 128;    ///< of a queue's entry: an address, a size and who waits
constexpr double kTagBits = 32;       ///< of a cache line, besides two for each sector
constexpr double kScalarBits = 4096;  ///< of a thread's scalar registers

struct Cost {
  double picojoules = 0;
  double square_um = 0;
};

/// One function for each kind of unit gives the cost of all of that kind.
class Bill {
 public:
  Bill(const Architecture& architecture, const Statistics& statistics, const Technology& technology)
      : architecture_(architecture),
        statistics_(statistics),
        technology_(technology),
        cores_(static_cast<double>(architecture.cores())),
        clusters_(size("clusters")),
        lanes_(size("simd.width_bits") / kLaneBits),
        has_tile_(architecture.choice("tile.placement") != "none"),
        has_caches_(architecture.choice("global.model") != "ideal") {}

  [[nodiscard]] Cost core() const {
    const double threads = size("core.thread_slots") * sram_area(kScalarBits / 8);
    return {static_cast<double>(statistics_.instructions) * price("energy.instruction"),
            cores_ * (size("core.issue_width") * price("area.issue_slot") + threads) +
                clusters_ * queue_area(size("cluster.groups"))};
  }

  [[nodiscard]] Cost registers() const {
    // SIMD work reads two operands and writes one; everything else passes through once.
    const double bytes = (3 * count("simd.bits") + count("reduction.bits")) / 8 +
                         count("core.spilled_bytes") + port_bytes();
    const double flag_bits = size("core.thread_slots") * size("flags.count") * size("flags.bits");
    return {
        bytes / kWordBytes * price("energy.register"),
        cores_ * (sram_area(size("core.register_bytes")) + flag_bits * price("area.register_bit"))};
  }

  [[nodiscard]] Cost simd() const {
    // A pipe that takes a beat every I cycles needs a datapath only 1/I as wide.
    std::vector<double> pipes;
    for (const std::string pipe : {"integer", "float", "special"})
      pipes.push_back(lanes_ * price("area.lane." + pipe) / size("simd." + pipe + ".interval"));
    if (size("simd.permute.crossbar_passes") == 0)
      pipes.push_back(network_area(lanes_, kLaneBits) / size("simd.permute.interval"));
    const double area = architecture_.boolean("simd.split_pipes")
                            ? std::accumulate(pipes.begin(), pipes.end(), 0.0)
                            : merged_area(pipes);
    return {count("simd.bits") / kLaneBits * price("energy.lane") + (has_tile_ ? 0 : mac_energy()),
            cores_ * size("simd.pipes") * area};
  }

  [[nodiscard]] Cost reduction() const {
    const double adders =
        size("reduction.crossbar_passes") == 0 ? lanes_ / size("reduction.interval") : 0;
    return {count("reduction.bits") / kLaneBits * price("energy.add"),
            cores_ * adders * price("area.add")};
  }

  [[nodiscard]] Cost tile() const {
    if (!has_tile_) return {};
    std::vector<double> multipliers;
    for (const std::string_view operands : kOperandClasses) {
      const std::string name(operands);
      multipliers.push_back(architecture_.real("tile.rate." + name) * price("area.mac." + name));
    }
    // A systolic cell also holds the two operands that it passes on.
    const double words = architecture_.choice("tile.dataflow") == "broadcast" ? 1 : 3;
    const double cell = merged_area(multipliers) + words * kLaneBits * price("area.register_bit");
    const double arrays = architecture_.choice("tile.placement") == "core" ? cores_ : clusters_;
    const double front_end = queue_area(size("tile.queue")) +
                             port_area(size("tile.load_bytes") + size("tile.store_bytes"));
    return {mac_energy(),
            arrays * size("tile.rows") * size("tile.columns") * cell + cores_ * front_end};
  }

  [[nodiscard]] Cost load_store() const {
    const double width = size("load_store.load_bytes") + size("load_store.store_bytes");
    const double accesses =
        count("load_store.loads") + count("load_store.stores") + count("load_store.atomics");
    return {accesses * price("energy.add"),
            cores_ * (port_area(width) + queue_area(size("load_store.in_flight")))};
  }

  [[nodiscard]] Cost shared() const {
    const double banks = size("shared.banks");
    const double word = size("shared.bank_bytes");
    // Each pass that a conflict adds drives at least one more word.
    const double bytes = count("shared.bytes") + count("shared.conflict_passes") * word;
    return {sram_energy(bytes, size("shared.bytes")),
            clusters_ * (sram_area(size("shared.bytes")) + banks * price("area.sram_bank") +
                         network_area(banks, 8 * word))};
  }

  [[nodiscard]] Cost dma() const {
    const double in_flight = size("dma.in_flight");
    return {2 * count("dma.bytes") / kWordBytes * price("energy.register"),
            clusters_ * (port_area(size("dma.bytes_per_cycle")) + queue_area(in_flight) +
                         sram_area(in_flight * size("dma.burst_bytes")))};
  }

  /// With the cluster's port to global memory.
  [[nodiscard]] Cost l1() const {
    const double port = port_area(size("global.lines_per_cycle") * size("global.line_bytes"));
    if (!has_caches_ || size("l1.bytes") == 0) return {0, clusters_ * port};
    const double filled = count("l1.misses") * size("global.line_bytes");
    return {sram_energy(count("global.bytes") + filled, size("l1.bytes")),
            clusters_ * (port + cache_area("l1"))};
  }

  [[nodiscard]] Cost llc() const {
    if (!has_caches_) return {};
    const double adders = 1 / architecture_.real("llc.atomic.interval");
    return {
        sram_energy(count("llc.bytes") + dram_bytes(), size("llc.bytes")) +
            count("llc.atomic.operations") * price("energy.add"),
        cache_area("llc") + port_area(size("llc.bytes_per_cycle")) + adders * price("area.add")};
  }

  /// The chips' energy, and the area of the pins that reach them. Ideal memory counts as on-chip.
  [[nodiscard]] Cost dram() const {
    if (!has_caches_) return {count("global.bytes") / kWordBytes * price("energy.sram_1mb"), 0};
    const std::string& device = architecture_.choice("dram.device");
    const std::string family = device.starts_with("hbm")     ? "hbm"
                               : device.starts_with("lpddr") ? "lpddr"
                                                             : "ddr";
    const auto pins = static_cast<double>(8 * DramDevice::of(architecture_).bus_bytes);
    return {8 * dram_bytes() * price("energy.dram." + family),
            size("dram.channels") * pins * price("area.dram_pin")};
  }

 private:
  [[nodiscard]] double size(const std::string& key) const {
    return static_cast<double>(architecture_.integer(key));
  }
  [[nodiscard]] double price(const std::string& key) const { return technology_.figure(key); }
  [[nodiscard]] double count(const std::string& key) const {
    return statistics_.counters.empty() ? 0 : static_cast<double>(statistics_.counters.at(key));
  }

  [[nodiscard]] double dram_bytes() const {
    return count("dram.read_bytes") + count("dram.written_bytes");
  }
  /// What loads and stores move. A DMA transfer counts at both of its ends, and in no register.
  [[nodiscard]] double port_bytes() const {
    return std::max(0.0, count("shared.bytes") + count("global.bytes") - 2 * count("dma.bytes"));
  }

  [[nodiscard]] double mac_energy() const {
    double picojoules = 0;
    for (const std::string_view operands : kOperandClasses) {
      const std::string name(operands);
      picojoules += count("tile.macs." + name) * price("energy.mac." + name);
    }
    return picojoules;
  }

  /// A power law through the table's two sizes.
  [[nodiscard]] double sram_energy(double bytes, double capacity) const {
    constexpr double kSmall = 8 << 10;
    constexpr double kLarge = 1 << 20;
    const double small = price("energy.sram_8kb");
    const double exponent = std::log(price("energy.sram_1mb") / small) / std::log(kLarge / kSmall);
    return bytes / kWordBytes * small * std::pow(std::max(capacity, kWordBytes) / kSmall, exponent);
  }

  [[nodiscard]] double sram_area(double bytes) const { return 8 * bytes * price("area.sram_bit"); }
  [[nodiscard]] double port_area(double bytes) const {
    return 8 * bytes * price("area.register_bit");
  }
  [[nodiscard]] double queue_area(double entries) const {
    return entries * kEntryBits * price("area.register_bit");
  }
  /// Joins any input to any output, in stages of two-way switches.
  [[nodiscard]] double network_area(double ports, double bits) const {
    return ports * bits * std::log2(std::max(2 * ports, 2.0)) * price("area.switch_bit");
  }
  /// Datapaths that never work at once share most of their logic with the largest of them.
  [[nodiscard]] double merged_area(const std::vector<double>& areas) const {
    const double largest = std::ranges::max(areas);
    const double others = std::accumulate(areas.begin(), areas.end(), 0.0) - largest;
    return largest + (1 - price("area.shared_datapath")) * others;
  }
  [[nodiscard]] double cache_area(const std::string& level) const {
    const double bytes = size(level + ".bytes");
    const double tag_bytes = (kTagBits + 2 * size("global.sectors")) / 8;
    return sram_area(bytes + bytes / size("global.line_bytes") * tag_bytes) +
           size(level + ".ways") * price("area.sram_bank") +
           queue_area(size(level + ".outstanding"));
  }

  const Architecture& architecture_;
  const Statistics& statistics_;
  const Technology& technology_;
  double cores_;
  double clusters_;
  double lanes_;
  bool has_tile_;
  bool has_caches_;
};

}  // namespace

Estimate estimate(const Architecture& architecture, const Statistics& statistics,
                  const Technology& technology) {
  const Bill bill(architecture, statistics, technology);
  const double seconds =
      static_cast<double>(statistics.cycles) / (architecture.real("clock_ghz") * 1e9);
  const double leakage_per_square_mm = technology.figure("leakage.mw_per_mm2") * 1e-3 * seconds;

  Estimate total{technology.name, technology.hash()};
  const auto add = [&](const char* name, const Cost& cost) {
    const double square_mm = cost.square_um * 1e-6;
    const double leakage = square_mm * leakage_per_square_mm;
    total.units.push_back({name, cost.picojoules * 1e-12 + leakage, square_mm});
    total.joules += total.units.back().joules;
    total.leakage_joules += leakage;
    total.square_mm += square_mm;
  };
  add("core", bill.core());
  add("registers", bill.registers());
  add("simd", bill.simd());
  add("reduction", bill.reduction());
  add("tile", bill.tile());
  add("load_store", bill.load_store());
  add("shared", bill.shared());
  add("dma", bill.dma());
  add("l1", bill.l1());
  add("llc", bill.llc());
  add("dram", bill.dram());
  return total;
}

}  // namespace hdcsim
