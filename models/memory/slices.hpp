// Which slice of the last level a line belongs to.
#pragma once

#include "models/kernel/architecture.hpp"
#include "models/memory/spread.hpp"

namespace hdcsim {

class Slices {
 public:
  explicit Slices(const Architecture& machine)
      : partitions_(machine.integer("llc.partitions")),
        in_partition_(machine.integer("llc.slices")),
        lines_in_block_(lines_in(machine, "llc.interleave_bytes")),
        lines_in_turn_(lines_in(machine, "llc.slice_bytes")) {}

  [[nodiscard]] std::uint64_t count() const { return partitions_.value() * in_partition_.value(); }
  [[nodiscard]] std::uint64_t of(std::uint64_t line) const {
    return spread(lines_in_block_.down(line), partitions_) * in_partition_.value() +
           in_partition_.remainder(lines_in_turn_.down(line));
  }

 private:
  static std::uint64_t lines_in(const Architecture& machine, std::string_view key) {
    return Divisor(machine.integer("global.line_bytes")).up(machine.integer(key));
  }

  Divisor partitions_;
  Divisor in_partition_;
  Divisor lines_in_block_;
  Divisor lines_in_turn_;
};

}  // namespace hdcsim
