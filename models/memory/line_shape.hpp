// How global memory is cut into lines, and lines into sectors.
#pragma once

#include "models/kernel/architecture.hpp"
#include "models/kernel/pipe.hpp"

namespace hdcsim {

inline bool has_dram(const Architecture& architecture) {
  return architecture.choice("global.model") == "dram";
}

struct LineShape {
  explicit LineShape(const Architecture& architecture)
      : line(architecture.integer("global.line_bytes")),
        sector(Divisor(architecture.integer("global.sectors")).up(line.value())) {}

  /// A bit for each sector that so many bytes touch, from an offset in the line.
  [[nodiscard]] std::uint32_t sectors_of(std::uint64_t offset, std::uint64_t bytes) const {
    return static_cast<std::uint32_t>((std::uint64_t{1} << sector.up(offset + bytes)) -
                                      (std::uint64_t{1} << sector.down(offset)));
  }

  [[nodiscard]] std::uint32_t bytes_in(std::uint32_t sectors) const {
    std::uint64_t bytes = 0;
    for (; sectors != 0; sectors &= sectors - 1) bytes += sector.value();
    return static_cast<std::uint32_t>(std::min(bytes, line.value()));
  }

  Divisor line;
  Divisor sector;
};

}  // namespace hdcsim
