#include "models/memory/dram.hpp"

#include <cmath>

#include "base/ratio.hpp"
#include "models/physical/bill.hpp"

namespace hdcsim {
namespace {

/// Deals blocks out so that each run of `places` covers them all, and so does any stride that is a
/// power of `places`: the sum of the block's digits in that base.
std::uint64_t spread(std::uint64_t block, const Divisor& places) {
  if (places.value() == 1) return 0;
  if (places.value() == 2) return __builtin_parityll(block);
  std::uint64_t sum = 0;
  for (; block > 0; block = places.down(block)) sum += block;
  return places.remainder(sum);
}

/// Rounds up, but not for the error in a ratio of two clocks.
std::uint64_t next_edge(double time) {
  time -= 1e-6;
  const auto whole = static_cast<std::int64_t>(time);
  return whole + (static_cast<double>(whole) < time ? 1 : 0);
}

/// The chips' energy, and the controllers and pins that reach them.
void describe_dram(Bill& bill) {
  if (!has_dram(bill.architecture)) return;
  const std::string& name = bill.architecture.choice("dram.device");
  const std::string family = name.starts_with("hbm")     ? "hbm"
                             : name.starts_with("lpddr") ? "lpddr"
                                                         : "ddr";
  for (const char* bytes : {"dram.read_bytes", "dram.written_bytes"})
    bill.charge(bytes, 8 * bill.technology().figure("energy.dram." + family));
  // A faster pin needs larger drivers and equalisers.
  const DramDevice device = DramDevice::of(bill.architecture);
  const double pin =
      bill.technology().figure("area.dram_pin") * std::sqrt(ratio(1000, device.clock_ps));
  const Circuit pins{.square_um = static_cast<double>(8 * device.bus_bytes) * pin};
  const Circuit controller = bill.within("dram.latency", bill.gates(5000, 60), 64,
                                         bill.wires(1, bill.chip_mm).nanoseconds);
  bill.once(bill.size("dram.channels") * (pins + controller));
}

}  // namespace

double dram_bandwidth(const Architecture& architecture) {
  const DramDevice device = DramDevice::of(architecture);
  return static_cast<double>(architecture.integer("dram.channels")) *
         ratio(2000 * device.bus_bytes, device.clock_ps);
}

Declarations dram_declarations() {
  // clang-format off
  Declarations block{.title = "DRAM", .place = 650, .parameters = {
    integer_parameter("dram.channels", 2, 1, 1024, "channels", "Each has its own bus and banks."),
    integer_parameter("dram.interleave_bytes", 256, 1, 1 << 30, "bytes", "That lie together in one channel."),
    cycles_parameter("dram.latency", 30, "From the last-level cache to the controller and back.", 0),
  }, .counters = {
    {"dram.busy_cycles", "cycles", "In which a channel's bus carried data."},
    {"dram.read_bytes", "bytes", "In the bursts read."},
    {"dram.written_bytes", "bytes", "In the bursts written."},
    {"dram.row_hits", "bursts", "Whose row was open, or about to be."},
    {"dram.row_opens", "bursts", "That opened their row in a bank with none open."},
    {"dram.row_conflicts", "bursts", "That first had to close another row."},
  }, .bandwidths = {{"DRAM", {"dram.read_bytes", "dram.written_bytes"}, dram_bandwidth}}, .costs = {{"dram", describe_dram}},
  .idealisations = {
    {{"dram.t_", "dram.clock_ps", "dram.burst_length", "dram.banks", "dram.row_bytes"}, "The DRAM chips are not on the die, so a figure better than its device's is free.", DramDevice::idealised},
    {{"dram.interleave_bytes"}, "Any choice of address bits takes the same wires."},
  }};
  // clang-format on
  std::ranges::move(DramDevice::parameters(), std::back_inserter(block.parameters));
  return block;
}

Dram::Dram(const sc_core::sc_module_name& name, const Context& context) : Block(name, context) {
  while (channels_.size() < channel_count_.value()) {
    channels_.emplace_back(device_, context_.statistics);
    add_unit("dram");
  }
}

std::uint64_t Dram::to_clocks(Cycle cycle) const {
  return next_edge(static_cast<double>(cycle) / cycles_a_clock_);
}

Cycle Dram::to_cycles(std::uint64_t clock) const {
  return next_edge(static_cast<double>(clock) * cycles_a_clock_);
}

std::uint64_t Dram::send_burst(std::uint64_t address, bool write, std::uint64_t now,
                               std::uint64_t arrival) {
  (write ? written_bytes_ : read_bytes_) += burst_bytes_.value();
  busy_clocks_ += device_.burst_clocks();

  const std::uint64_t block = interleave_.down(address);
  const std::uint64_t in_channel =
      channel_count_.down(block) * interleave_.value() + interleave_.remainder(address);
  const std::uint64_t row = row_bytes_.down(in_channel);
  return channels_[spread(block, channel_count_)].serve({spread(row, bank_count_), row, write}, now,
                                                        arrival);
}

Cycle Dram::transfer(const LineRequest& request, Cycle start) {
  const std::uint64_t line = request.line * shape_.line.value();
  const Cycle arrival = start + latency_;
  const bool write = request.kind == AccessKind::store;
  const std::uint64_t now = to_clocks(request.issued + latency_);
  const std::uint64_t arrival_clock = to_clocks(arrival);
  std::uint64_t done = 0;
  std::uint64_t burst = 0;
  for (std::uint32_t left = request.sectors; left != 0; left &= left - 1) {
    const std::uint64_t sector = line + std::countr_zero(left) * shape_.sector.value();
    const std::uint64_t end = std::min(sector + shape_.sector.value(), line + shape_.line.value());
    for (burst = std::max(burst, burst_bytes_.down(sector)); burst < burst_bytes_.up(end);
         ++burst) {
      const std::uint64_t address = burst * burst_bytes_.value();
      for (MachineObserver* observer : observers_)
        observer->dram_requested({address, burst_bytes_.value(), write, arrival});
      done = std::max(done, send_burst(address, write, now, arrival_clock));
    }
  }
  busy_cycles_ = to_cycles(busy_clocks_);
  const Cycle complete = std::max(arrival, to_cycles(done));
  drained_ = std::max(drained_, complete);
  return complete;
}

}  // namespace hdcsim
