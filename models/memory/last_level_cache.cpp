#include "models/memory/last_level_cache.hpp"

#include "models/memory/cache_cost.hpp"
#include "models/memory/dram.hpp"

namespace hdcsim {
namespace {

double last_level_bandwidth(const Architecture& architecture) {
  return static_cast<double>(architecture.integer("llc.bytes_per_cycle")) *
         architecture.real("clock_ghz");
}

/// With the atomic unit.
void describe_last_level(Bill& bill) {
  if (bill.is("global.model", "ideal")) return;
  const Circuit atomic =
      bill.within("llc.atomic.same_interval", bill.adder(32), 32) +
      bill.within("llc.atomic.latency", bill.muxes(64, 4), 32, bill.adder(32).nanoseconds);
  bill.charge("llc.atomic.operations", atomic.picojoules);
  bill.once((1 + 1 / bill.size("llc.atomic.interval")) * atomic);
  // Where no interval is set, a slice serves all that comes.
  const auto slices = static_cast<double>(Slices(bill.architecture).count());
  const auto rate = [&](const char* key, double most) {
    return bill.size(key) > 0 ? std::min(slices / bill.size(key), most) : most;
  };
  bill.once(rate("llc.atomic.sector_interval", 1 / bill.size("llc.atomic.interval")) *
            bill.muxes(32));
  if (bill.size("llc.atomic.float_interval") > 0)
    bill.once(slices * bill.within("llc.atomic.float_interval", bill.adder(32), 32));
  if (!has_dram(bill.architecture) || bill.size("llc.bytes") == 0) return;
  const CacheArrays cache(
      bill, "llc", bill.size("llc.bytes_per_cycle"),
      bill.size("llc.interval") > 0 ? slices / bill.size("llc.interval") : slices,
      2 * bill.wires(1, bill.chip_mm).nanoseconds);
  for (const char* request : {"llc.hits", "llc.misses"}) bill.charge(request, cache.look_up);
  for (const char* read : {"llc.bytes", "dram.written_bytes"}) bill.charge(read, cache.read_a_byte);
  bill.charge("dram.read_bytes", cache.write_a_byte);
  bill.charge("llc.atomic.operations", 4 * cache.write_a_byte);
  const double peak = dram_bandwidth(bill.architecture) / bill.size("clock_ghz");
  const double fill = bill.size("llc.fill_bytes_per_cycle");
  bill.once(cache.all + (1 / bill.size("llc.store_passes")) * bill.wires(8, bill.chip_mm) +
            bill.muxes(8 * (fill > 0 ? fill : std::min(peak, bill.size("llc.bytes_per_cycle")))));
}

}  // namespace

Declarations last_level_declarations() {
  // clang-format off
  return {.title = "Last-level cache", .place = 630, .parameters = {
    integer_parameter("llc.bytes", 4 << 20, 0, 1 << 30, "bytes", "For the whole machine; 0 for none."),
    integer_parameter("llc.ways", 16, 1, 1024, "lines", "In a set."),
    cycles_parameter("llc.latency", 32, "Of a hit in the nearest slice, beyond `l1.latency` and the interconnect's. A miss takes it too."),
    cycles_parameter("llc.spread", 0, "That the other slices take longer, at most.", 0),
    integer_parameter("llc.bytes_per_cycle", 256, 1, 1 << 20, "bytes", "That it exchanges with all the clusters together. Each slice has an equal share."),
    integer_parameter("llc.partitions", 1, 1, 1024, "partitions", "Among which blocks of addresses are dealt out."),
    integer_parameter("llc.interleave_bytes", 1024, 1, 1 << 30, "bytes", "In such a block."),
    integer_parameter("llc.slices", 1, 1, 64, "slices", "In each partition. Each has a port, and an atomic unit."),
    integer_parameter("llc.slice_bytes", 256, 1, 1 << 30, "bytes", "Of a block, that each of those takes in turn."),
    real_parameter("llc.interval", 0, 0, 1000, "cycles", "The least between two requests to one slice."),
    integer_parameter("llc.store_passes", 1, 1, 16, "passes", "That a store takes at the port, as when there are several copies to write."),
    integer_parameter("llc.fetch_bytes", 1, 1, 4096, "bytes", "A miss fetches the whole of each aligned block of so many that it touches, within its line."),
    integer_parameter("llc.fill_bytes_per_cycle", 0, 0, 1 << 20, "bytes", "That it fetches and writes back; 0 for all that DRAM can."),
    integer_parameter("llc.outstanding", 256, 1, 1 << 16, "lines", "That it may be fetching or writing back at once."),
  }, .counters = {
    {"llc.busy_cycles", "cycles", "That `llc.bytes` take at the full rate."},
    {"llc.bytes", "bytes", "In the sectors that the clusters read or wrote."},
    {"llc.hits", "lines", "Asked for, with nothing to fetch."},
    {"llc.misses", "lines", "Asked for, with a sector to fetch."},
    {"llc.fills", "lines", "Given a place, whether or not anything was fetched."},
    {"llc.write_backs", "lines", "Evicted with changed sectors."},
    {"llc.miss_wait_cycles", "cycles", "That fetches and write-backs waited because `llc.outstanding` were under way."},
  }, .bandwidths = {{"Last-level cache", {"llc.bytes"}, last_level_bandwidth}}, .costs = {{"llc", describe_last_level}},
  .idealisations = {{{"llc.interleave_bytes", "llc.slice_bytes", "llc.fetch_bytes"}, "Any choice of address bits takes the same wires."},
                    {{"llc.spread", "dram.spread"}, "A floor plan is not modelled, so it costs nothing to have every slice and controller equally near."}}};
  // clang-format on
}

LastLevelCache::LastLevelCache(const sc_core::sc_module_name& name, const Context& context)
    : Block(name, context) {
  if (const std::uint64_t width = integer("llc.fill_bytes_per_cycle")) fill_port_.emplace(width);
  // A port's unit of work is a byte, times the number of slices.
  for (std::uint64_t n = 0; n < slice_count_; ++n) {
    slices_.push_back({Calendar(static_cast<std::uint32_t>(width_.value())),
                       integer("llc.latency") + share_of(integer("llc.spread"), n)});
  }
}

std::uint32_t LastLevelCache::with_neighbours(std::uint32_t sectors) const {
  std::uint64_t all = 0;
  const std::uint64_t block = (std::uint64_t{1} << fetched_together_.value()) - 1;
  for (; sectors != 0; sectors &= sectors - 1)
    all |= block << fetched_together_.down(std::countr_zero(sectors)) * fetched_together_.value();
  return static_cast<std::uint32_t>(all) & shape_.sectors_of(0, shape_.line.value());
}

LastLevelCache::Trip LastLevelCache::send(AccessKind kind, std::uint64_t line,
                                          std::uint32_t sectors, Cycle issued, Cycle start) {
  const Cycle sent = outstanding_.take(start);
  const std::uint32_t bytes = shape_.bytes_in(sectors);
  const Cycle through = fill_port_ ? fill_port_->book(issued, sent, bytes) : sent;
  const Cycle done = next->transfer({line, kind, bytes, sectors, issued}, through);
  outstanding_.hold(done);
  miss_waits_ += sent - start;
  return {sent, done};
}

void LastLevelCache::count_bytes(std::uint32_t bytes) {
  bytes_ += bytes;
  busy_cycles_ = width_.up(bytes_);
}

// Most requests load what was the last to be used in its set, and find the port free.
Cycle LastLevelCache::transfer(const LineRequest& request, Cycle start) {
  const CacheTags::Way* way = tags_.latest(request.line);
  if (way == nullptr || request.kind != AccessKind::load || (request.sectors & ~way->valid) != 0)
    return serve(request, start);
  const std::uint32_t bytes = shape_.bytes_in(request.sectors);
  Slice& slice = slice_of(request.line);
  if (!slice.port.book_at_once(request.issued, start, work_for(bytes)))
    return serve(request, start);
  count_bytes(bytes);
  ++hits_;
  return way->ready(request.sectors, start + slice.latency);
}

// With no cache an atomic reads its sectors, and writes them back.
Cycle LastLevelCache::pass_on(const LineRequest& request, Cycle start) {
  bytes_ += shape_.bytes_in(request.sectors);
  ++misses_;
  if (request.kind == AccessKind::load || request.kind == AccessKind::store)
    return next->transfer(request, start);
  const auto go = [&](AccessKind kind, Cycle at) {
    return next->transfer({request.line, kind, request.bytes, request.sectors, request.issued}, at);
  };
  const Cycle done = atomics_.operate(request, start, go(AccessKind::load, start));
  go(AccessKind::store, done);
  return done;
}

[[gnu::noinline]] Cycle LastLevelCache::serve(const LineRequest& request, Cycle start) {
  if (absent_) return pass_on(request, start);
  const std::uint32_t bytes = shape_.bytes_in(request.sectors);
  count_bytes(bytes);
  const bool is_store = request.kind == AccessKind::store;
  Slice& slice = slice_of(request.line);
  const std::uint64_t work = work_for(bytes) * (is_store ? store_passes_ : 1);
  Cycle cycle = slice.port.book(request.issued, start, work) + slice.latency;

  CacheTags::Way& way = tags_.use(request.line);
  if (way.line != request.line) {
    if (way.dirty != 0) {
      ++write_backs_;
      cycle = send(AccessKind::store, way.line, way.dirty, request.issued, cycle).sent;
    }
    ++fills_;
    way = {request.line};
  }

  if (is_store && request.bytes == bytes) way.valid |= request.sectors;  // nothing old is left
  const std::uint32_t missing = request.sectors & ~way.valid;
  ++(missing == 0 ? hits_ : misses_);
  if (missing != 0) {
    const std::uint32_t wanted = with_neighbours(missing) & ~way.valid;
    const Trip fetch = send(AccessKind::load, request.line, wanted, request.issued, cycle);
    way.fill(wanted, cycle, fetch.done);
    cycle = fetch.sent;
  }
  if (request.kind == AccessKind::load) return way.ready(request.sectors, cycle);
  way.dirty |= request.sectors;
  return is_store ? cycle : atomics_.operate(request, cycle, way.ready(request.sectors, cycle));
}

}  // namespace hdcsim
