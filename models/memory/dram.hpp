// The memory controller: it cuts requests into bursts and sends each to its channel, bank and row.
#pragma once

#include <numeric>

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
  /// Sends the writes that it holds, and returns when the last burst is complete.
  Cycle drain();

 private:
  [[nodiscard]] Bursts locate(std::uint64_t in_channel, bool write) const;
  Cycle send(std::uint64_t address, std::uint64_t count, const LineRequest& request, Cycle arrival);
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
  Divisor all_banks_{device_.banks * integer("dram.ranks")};
  Divisor abreast_{std::min(Divisor(device_.burst_clocks()).up(device_.t_ccd_l), device_.groups)};
  Divisor turn_bytes_{std::max(burst_bytes_.value(), shape_.line.value())};
  /// Aligned runs of so many bursts are always in one row.
  Divisor together_{std::max<std::uint64_t>(
      burst_bytes_.down(
          std::gcd(turn_bytes_.value(), std::gcd(interleave_.value(), device_.row_bytes))),
      1)};
  bool hashed_ = choice("dram.mapping") == "hashed";
  bool groups_first_ = choice("dram.mapping") == "groups-first";
  double cycles_a_clock_ = real("clock_ghz") * static_cast<double>(device_.clock_ps) / 1000;
  Cycle latency_ = integer("dram.latency");
  Cycle spread_ = integer("dram.spread");
  std::vector<DramChannel> channels_;
  std::uint64_t read_clocks_ = 0;
  std::uint64_t busy_clocks_ = 0;
  std::uint64_t& busy_cycles_ = counter("dram.busy_cycles");
  std::uint64_t& read_cycles_ = counter("dram.read_cycles");
  std::uint64_t& read_bytes_ = counter("dram.read_bytes");
  std::uint64_t& written_bytes_ = counter("dram.written_bytes");
};

}  // namespace hdcsim
