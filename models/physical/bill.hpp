// What a block works out its cost from: the machine's sizes, a run's counts, a technology's prices,
// and the structures that many blocks are made of. Energy is in pJ, and area in square micrometres.
#pragma once

#include <string>
#include <vector>

#include "models/kernel/architecture.hpp"
#include "models/kernel/declarations.hpp"
#include "models/physical/technology.hpp"

namespace hdcsim {

class Bill {
 public:
  static constexpr double kLaneBits = 32;  ///< what the figures for logic are given for
  static constexpr double kWordBytes = 8;  ///< what the figures for memories are given for

  Bill(const Architecture& machine, const Statistics& statistics, const Technology& technology);

  /// An integer parameter, a figure of the technology, and a counter.
  [[nodiscard]] double size(const std::string& key) const;
  [[nodiscard]] double price(const std::string& key) const { return technology_.figure(key); }
  [[nodiscard]] double count(const std::string& key) const;
  [[nodiscard]] double instructions() const {
    return static_cast<double>(statistics_.instructions);
  }

  /// To move so many bytes in or out of a memory of that capacity.
  [[nodiscard]] double sram_energy(double bytes, double capacity) const;
  [[nodiscard]] double sram_area(double bytes) const;
  [[nodiscard]] double port_area(double bytes) const;
  [[nodiscard]] double queue_area(double entries) const;
  /// Joins any input to any output, in stages of two-way switches.
  [[nodiscard]] double network_area(double ports, double bits) const;
  /// Datapaths that never work at once share most of their logic with the largest of them.
  [[nodiscard]] double merged_area(const std::vector<double>& areas) const;
  /// Of the cache whose keys start with `level`.
  [[nodiscard]] double cache_area(const std::string& level) const;
  /// Of the tile instructions' multiplies, on whichever unit they ran.
  [[nodiscard]] double mac_energy() const;

  const Architecture& architecture;
  const double cores;
  const double clusters;

 private:
  const Statistics& statistics_;
  const Technology& technology_;
};

}  // namespace hdcsim
