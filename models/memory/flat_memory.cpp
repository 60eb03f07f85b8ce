#include "models/memory/flat_memory.hpp"

#include <fmt/core.h>

#include "models/memory/line_shape.hpp"
#include "models/physical/bill.hpp"

namespace hdcsim {
namespace {

/// A host's memory, or an ideal one, has the energy of a 1 MB SRAM and no area.
void describe_flat_memory(Bill& bill) {
  if (has_dram(bill.architecture)) return;
  const double line = bill.size("global.line_bytes");
  const bool real = bill.is("global.model", "sram");
  const double banks = bill.clusters * bill.size("global.lines_per_cycle");
  const Memory bank =
      bill.memory(real ? bill.size("global.sram_bytes") / banks : 1 << 20, 8 * line);
  bill.charge("global.bytes", (bank.picojoules + bank.write_picojoules) / 2 / line);
  if (!real) return;
  const Circuit crossbar = bill.network(banks, 8 * line);
  const double round_trip = bank.nanoseconds + 2 * bill.wires(1, bill.chip_mm).nanoseconds;
  bill.once(banks * bank +
            bill.within("global.sram_latency", crossbar + bill.gates(100, 2), 0, round_trip));
}

std::string ideal_warning(const Architecture& architecture) {
  if (architecture.choice("global.model") != "ideal") return "";
  return "its global memory has any size and bandwidth, and no area.";
}

}  // namespace

Declarations flat_memory_declarations() {
  // clang-format off
  return {.title = "Global memory with no DRAM", .place = 660, .parameters = {
    integer_parameter("global.sram_bytes", 1 << 20, 1, 1 << 30, "bytes", "If `global.model` is `sram`. A program that uses more is refused."),
    cycles_parameter("global.sram_latency", 12, "Of every line of that."),
    cycles_parameter("global.ideal_latency", 40, "Of every line, if `global.model` is `host` or `ideal`."),
  }, .costs = {{"sram", describe_flat_memory}},
  .idealisations = {{{"global.model=ideal"}, "It has any size and bandwidth, and no area.", ideal_warning},
                    {{"global.model=sram"}, "Its cost is what it cannot hold: such a program is refused."},
                    {{"global.model=host", "global.ideal_latency"}, "The host's memory is not part of the area."}}};
  // clang-format on
}

Cycle FlatMemory::transfer(const LineRequest& request, Cycle start) {
  if (bounded_ && lines_used_.insert(request.line).second &&
      lines_used_.size() * line_bytes_ > bytes_)
    throw Unfit(fmt::format("its global.sram_bytes is {}, and the program uses more", bytes_));
  if (queues_atomics_ && !request.atomics.empty())
    return atomics_.operate(request, start + latency_, start + latency_);
  return start + latency_;
}

}  // namespace hdcsim
