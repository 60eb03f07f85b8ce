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

  /// The passes over a sector that atomics on these addresses, in order, take. One pass serves any
  /// different words.
  [[nodiscard]] std::uint64_t sector_passes(std::span<const std::uint64_t> addresses) const {
    std::uint64_t passes = 0;
    std::uint64_t in_sector = 0;
    std::uint64_t on_word = 0;
    for (std::size_t i = 0; i < addresses.size(); ++i) {
      const bool first = i == 0 || sector.down(addresses[i]) != sector.down(addresses[i - 1]);
      if (first) in_sector = 0;
      on_word = !first && addresses[i] == addresses[i - 1] ? on_word + 1 : 1;
      if (on_word <= in_sector) continue;
      ++in_sector;
      ++passes;
    }
    return passes;
  }

  Divisor line;
  Divisor sector;
};

}  // namespace hdcsim
