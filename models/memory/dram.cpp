#include "models/memory/dram.hpp"

#include <cmath>

#include "base/ratio.hpp"
#include "models/memory/spread.hpp"
#include "models/physical/bill.hpp"

namespace hdcsim {
namespace {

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
  // A write waits with its data. Each rank has a pin of its own.
  const double ranks = bill.size("dram.ranks");
  const double burst = 8 * static_cast<double>(device.burst_bytes());
  const Circuit queues =
      bill.queue(2 * bill.size("dram.queue")) +
      bill.memory(bill.size("dram.queue") * bill.size("global.line_bytes"), burst) +
      bill.memory(4 * ranks * static_cast<double>(device.banks) * bill.size("dram.bank_queue"), 32);
  bill.once(bill.size("dram.channels") *
            (pins + controller + queues + Circuit{.square_um = (ranks - 1) * pin}));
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
    integer_parameter("dram.ranks", 1, 1, 16, "ranks", "In a channel. They refresh in turn."),
    choice_parameter("dram.mapping", {"hashed", "groups-first", "banks-first"}, "Of addresses to channels and banks. The last two are plain fields of bits, with those of the group or of the bank in it next above a row's."),
    integer_parameter("dram.queue", 32, 1, 1024, "requests", "Of reads, and as many of writes, that a controller accepts before their banks have room. One is a line's bursts to one row."),
    integer_parameter("dram.bank_queue", 8, 1, 1024, "requests", "For each bank, among which it chooses."),
    boolean_parameter("dram.staggered", false, "The channels refresh at different times."),
    cycles_parameter("dram.latency", 30, "From the last-level cache to the nearest controller and back.", 0),
    cycles_parameter("dram.spread", 0, "That the others take longer, at most.", 0),
  }, .counters = {
    {"dram.busy_cycles", "cycles", "In which a channel's bus carried data."},
    {"dram.read_bytes", "bytes", "In the bursts read."},
    {"dram.written_bytes", "bytes", "In the bursts written."},
    {"dram.read_cycles", "cycles", "From when a controller accepted each burst that was read, to the end of its data."},
    {"dram.row_hits", "bursts", "Whose row was open, or about to be."},
    {"dram.row_opens", "bursts", "That opened their row in a bank with none open."},
    {"dram.row_conflicts", "bursts", "That first had to close another row."},
  }, .bandwidths = {{"DRAM", {"dram.read_bytes", "dram.written_bytes"}, dram_bandwidth}}, .costs = {{"dram", describe_dram}},
  .idealisations = {
    {{"dram.device", "dram.t_", "dram.clock_ps", "dram.burst_length", "dram.banks", "dram.groups", "dram.row_bytes"}, "The DRAM chips are not on the die, so a better device, or a figure better than its own, is free.", DramDevice::idealised},
    {{"dram.interleave_bytes", "dram.mapping", "dram.staggered"}, "Any choice of address bits, or of times to refresh, takes the same wires."},
  }};
  // clang-format on
  std::ranges::move(DramDevice::parameters(), std::back_inserter(block.parameters));
  return block;
}

Dram::Dram(const sc_core::sc_module_name& name, const Context& context) : Block(name, context) {
  const std::uint64_t lead = integer("dram.staggered") * device_.t_refi;
  while (channels_.size() < channel_count_.value()) {
    channels_.emplace_back(device_, context_.architecture, share_of(lead, channels_.size()),
                           context_.statistics);
    add_unit("dram");
  }
}

std::uint64_t Dram::to_clocks(Cycle cycle) const {
  return next_edge(static_cast<double>(cycle) / cycles_a_clock_);
}

Cycle Dram::to_cycles(std::uint64_t clock) const {
  return next_edge(static_cast<double>(clock) * cycles_a_clock_);
}

Bursts Dram::locate(std::uint64_t in_channel, bool write) const {
  if (hashed_) {
    // Where one group cannot fill the bus, lines take turns at rows in several.
    const std::uint64_t row = abreast_.value() * abreast_.down(row_bytes_.down(in_channel)) +
                              abreast_.remainder(turn_bytes_.down(in_channel));
    const std::uint64_t bank = spread(row, all_banks_);
    return {bank_count_.down(bank), bank_count_.remainder(bank), row, write};
  }
  const std::uint64_t row = row_bytes_.down(in_channel);
  const std::uint64_t field = bank_count_.remainder(row);
  const std::uint64_t in_group = device_.banks / device_.groups;
  const std::uint64_t bank =
      groups_first_ ? field
                    : bank_count_.remainder(field % in_group * device_.groups + field / in_group);
  return {bank_count_.down(all_banks_.remainder(row)), bank, row, write};
}

Cycle Dram::send(std::uint64_t address, std::uint64_t count, const LineRequest& request,
                 Cycle arrival) {
  const bool write = request.kind == AccessKind::store;
  const std::uint64_t size = burst_bytes_.value();
  for (MachineObserver* observer : observers_) {
    for (std::uint64_t n = 0; n < count; ++n)
      observer->dram_requested({address + n * size, size, write, arrival});
  }
  (write ? written_bytes_ : read_bytes_) += count * size;
  busy_clocks_ += count * device_.burst_clocks();

  const std::uint64_t block = interleave_.down(address);
  const std::uint64_t channel =
      hashed_ ? spread(block, channel_count_) : channel_count_.remainder(block);
  Bursts bursts = locate(
      channel_count_.down(block) * interleave_.value() + interleave_.remainder(address), write);
  bursts.count = count;
  const std::uint64_t clock = to_clocks(arrival);
  const auto [accepted, done] =
      channels_[channel].serve(bursts, to_clocks(request.issued + latency_), clock);
  if (accepted > clock) request.hold_sender(to_cycles(accepted) - latency_);
  if (write) return to_cycles(done);
  read_clocks_ += count * (done - accepted);
  return to_cycles(done) + share_of(spread_, channel);
}

[[gnu::flatten]] Cycle Dram::transfer(const LineRequest& request, Cycle start) {
  const std::uint64_t line = request.line * shape_.line.value();
  const Cycle arrival = start + latency_;
  Cycle done = arrival;
  std::uint64_t burst = 0;
  for (std::uint64_t left = request.sectors; left != 0;) {
    // The next run of sectors.
    const int first = std::countr_zero(left);
    const int end = first + std::countr_one(left >> first);
    left &= ~std::uint64_t{0} << end;
    const std::uint64_t past =
        burst_bytes_.up(line + std::min(end * shape_.sector.value(), shape_.line.value()));
    burst = std::max(burst, burst_bytes_.down(line + first * shape_.sector.value()));
    while (burst < past) {
      const std::uint64_t count =
          std::min(past - burst, together_.value() - together_.remainder(burst));
      done = std::max(done, send(burst * burst_bytes_.value(), count, request, arrival));
      burst += count;
    }
  }
  busy_cycles_ = to_cycles(busy_clocks_);
  read_cycles_ = to_cycles(read_clocks_);
  return done;
}

Cycle Dram::drain() {
  std::uint64_t done = 0;
  for (DramChannel& channel : channels_) done = std::max(done, channel.flush());
  return to_cycles(done);
}

}  // namespace hdcsim
