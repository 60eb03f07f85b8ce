#include "models/memory/last_level_cache.hpp"

#include "models/memory/cache_cost.hpp"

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
  if (!has_dram(bill.architecture) || bill.size("llc.bytes") == 0) return;
  const CacheArrays cache(bill, "llc", bill.size("llc.bytes_per_cycle"),
                          2 * bill.wires(1, bill.chip_mm).nanoseconds);
  for (const char* request : {"llc.hits", "llc.misses"}) bill.charge(request, cache.look_up);
  for (const char* read : {"llc.bytes", "dram.written_bytes"}) bill.charge(read, cache.read_a_byte);
  bill.charge("dram.read_bytes", cache.write_a_byte);
  bill.charge("llc.atomic.operations", 4 * cache.write_a_byte);
  bill.once(cache.all);
}

}  // namespace

Declarations last_level_declarations() {
  // clang-format off
  return {.title = "Last-level cache", .place = 630, .parameters = {
    integer_parameter("llc.bytes", 4 << 20, 0, 1 << 30, "bytes", "For the whole machine; 0 for none."),
    integer_parameter("llc.ways", 16, 1, 1024, "lines", "In a set."),
    cycles_parameter("llc.latency", 32, "Of a hit, beyond `l1.latency`. A miss takes it too."),
    integer_parameter("llc.bytes_per_cycle", 256, 1, 1 << 20, "bytes", "That it exchanges with all the clusters together."),
    integer_parameter("llc.outstanding", 256, 1, 1 << 16, "lines", "That it may be fetching or writing back at once."),
  }, .counters = {
    {"llc.busy_cycles", "cycles", "That `llc.bytes` take at the full rate."},
    {"llc.bytes", "bytes", "In the sectors that the clusters read or wrote."},
    {"llc.hits", "lines", "Asked for, with nothing to fetch."},
    {"llc.misses", "lines", "Asked for, with a sector to fetch."},
    {"llc.fills", "lines", "Given a place, whether or not anything was fetched."},
    {"llc.write_backs", "lines", "Evicted with changed sectors."},
    {"llc.miss_wait_cycles", "cycles", "That fetches and write-backs waited because `llc.outstanding` were under way."},
  }, .bandwidths = {{"Last-level cache", {"llc.bytes"}, last_level_bandwidth}}, .costs = {{"llc", describe_last_level}}};
  // clang-format on
}

LastLevelCache::Trip LastLevelCache::send(AccessKind kind, std::uint64_t line,
                                          std::uint32_t sectors, Cycle issued, Cycle start) {
  const Cycle sent = outstanding_.take(start);
  const Cycle done = next->transfer({line, kind, shape_.bytes_in(sectors), sectors, issued}, sent);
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
  if (!port_.book_at_once(request.issued, start, bytes)) return serve(request, start);
  count_bytes(bytes);
  ++hits_;
  return way->ready(request.sectors, start + latency_);
}

// With no cache an atomic reads its sectors, and writes them back.
Cycle LastLevelCache::pass_on(const LineRequest& request, Cycle start) {
  bytes_ += shape_.bytes_in(request.sectors);
  ++misses_;
  const auto go = [&](AccessKind kind, Cycle at) {
    return next->transfer({request.line, kind, request.bytes, request.sectors, request.issued}, at);
  };
  if (request.kind == AccessKind::load || request.kind == AccessKind::store)
    return go(request.kind, start);
  const Cycle done = atomics_.operate(request, go(AccessKind::load, start));
  go(AccessKind::store, done);
  return done;
}

[[gnu::noinline]] Cycle LastLevelCache::serve(const LineRequest& request, Cycle start) {
  if (absent_) return pass_on(request, start);
  const std::uint32_t bytes = shape_.bytes_in(request.sectors);
  count_bytes(bytes);
  Cycle cycle = port_.book(request.issued, start, bytes) + latency_;

  CacheTags::Way& way = tags_.use(request.line);
  if (way.line != request.line) {
    if (way.dirty != 0) {
      ++write_backs_;
      cycle = send(AccessKind::store, way.line, way.dirty, request.issued, cycle).sent;
    }
    ++fills_;
    way = {request.line};
  }

  const bool is_store = request.kind == AccessKind::store;
  if (is_store && request.bytes == bytes) way.valid |= request.sectors;  // nothing old is left
  const std::uint32_t missing = request.sectors & ~way.valid;
  ++(missing == 0 ? hits_ : misses_);
  if (missing != 0) {
    const Trip fetch = send(AccessKind::load, request.line, missing, request.issued, cycle);
    way.fill(missing, cycle, fetch.done);
    cycle = fetch.sent;
  }
  if (request.kind == AccessKind::load) return way.ready(request.sectors, cycle);
  way.dirty |= request.sectors;
  return is_store ? cycle : atomics_.operate(request, way.ready(request.sectors, cycle));
}

}  // namespace hdcsim
