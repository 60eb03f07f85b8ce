// The memory controller: it cuts requests into bursts and sends each to its channel, bank and row.
#pragma once

#include "models/kernel/block.hpp"
#include "models/kernel/interfaces.hpp"
#include "models/memory/dram_channel.hpp"
#include "models/memory/line_shape.hpp"

namespace hdcsim {

Declarations dram_declarations();

/// At its peak, in GB/s.
double dram_bandwidth(const Architecture& architecture);

class Dram : public Block, public MemoryLevel {
 public:
  Dram(const sc_core::sc_module_name& name, const Context& context);

  Cycle transfer(const LineRequest& request, Cycle start) override;
  /// When the last burst so far is complete.
  [[nodiscard]] Cycle drained() const { return drained_; }

 private:
  /// Its times are in DRAM clocks.
  std::uint64_t send_burst(std::uint64_t address, bool write, std::uint64_t now,
                           std::uint64_t arrival);
  // Each gives the first edge of the other clock that is not earlier.
  [[nodiscard]] std::uint64_t to_clocks(Cycle cycle) const;
  [[nodiscard]] Cycle to_cycles(std::uint64_t clock) const;

  const std::vector<MachineObserver*>& observers_ = context_.options.observers;
  DramDevice device_ = DramDevice::of(context_.architecture);
  LineShape shape_{context_.architecture};
  Divisor burst_bytes_{device_.burst_bytes()};
  Divisor interleave_{integer("dram.interleave_bytes")};
  Divisor row_bytes_{device_.row_bytes};
  Divisor channel_count_{integer("dram.channels")};
  Divisor bank_count_{device_.banks};
  double cycles_a_clock_ = real("clock_ghz") * static_cast<double>(device_.clock_ps) / 1000;
  Cycle latency_ = integer("dram.latency");
  std::vector<DramChannel> channels_;
  Cycle drained_ = 0;
  std::uint64_t busy_clocks_ = 0;
  std::uint64_t& busy_cycles_ = counter("dram.busy_cycles");
  std::uint64_t& read_bytes_ = counter("dram.read_bytes");
  std::uint64_t& written_bytes_ = counter("dram.written_bytes");
};

}  // namespace hdcsim
