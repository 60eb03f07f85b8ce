#include "models/memory/cache_cost.hpp"

#include <cmath>

namespace hdcsim {

CacheArrays::CacheArrays(Bill& bill, const std::string& level, double bytes_a_cycle,
                         double lines_a_cycle, double other_nanoseconds) {
  constexpr double kTagBits = 32;
  constexpr double kLargestBank = 512 << 10;
  const double bytes = bill.size(level + ".bytes");
  const double line = bill.size("global.line_bytes");
  const double sector = line / bill.size("global.sectors");
  const double ways = bill.size(level + ".ways");
  const double banks = std::max({bytes_a_cycle / sector, bytes / kLargestBank, 1.0});
  const Memory data = bill.memory(bytes / banks, 8 * sector);
  const double tag = kTagBits + 2 * bill.size("global.sectors");
  const double tag_banks = std::max({banks * sector / line, lines_a_cycle, 1.0});
  const Memory tags = bill.memory(bytes / line * tag / 8 / tag_banks, ways * tag);
  const Circuit match = (ways * bill.comparator(kTagBits)).then(bill.muxes(kTagBits, ways));
  const Circuit way = bill.wires(8, side_mm(banks * data) - side_mm(data));

  look_up = tags.picojoules + match.picojoules;
  read_a_byte = data.picojoules / sector + way.picojoules;
  write_a_byte = data.write_picojoules / sector + way.picojoules;
  const double arrays = std::max(tags.nanoseconds, data.nanoseconds) + 2 * way.nanoseconds;
  // Each miss gathers its line in a buffer, whose clock runs only then.
  const double misses = bill.size(level + ".outstanding");
  Circuit buffers = bill.flip_flops(misses * 8 * line);
  buffers.clock_picojoules = 0;
  all = banks * data + bytes_a_cycle * way + bill.queue(misses) + buffers +
        tag_banks *
            (tags + bill.within(level + ".latency", match, kTagBits, arrays + other_nanoseconds));
}

}  // namespace hdcsim
