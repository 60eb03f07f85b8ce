#include "models/memory/l1_cache.hpp"

#include "models/memory/cache_cost.hpp"

namespace hdcsim {
namespace {

void describe_l1(Bill& bill) {
  if (!has_dram(bill.architecture) || bill.size("l1.bytes") == 0) return;
  const double line = bill.size("global.line_bytes");
  const CacheArrays cache(bill, "l1", bill.size("global.lines_per_cycle") * line,
                          2 * bill.wires(1, bill.cluster_mm).nanoseconds);
  bill.charge("global.lines", cache.look_up);
  bill.charge("global.bytes", cache.read_a_byte);
  bill.charge("l1.misses", line * cache.write_a_byte);
  bill.in_each_cluster(cache.all);
}

}  // namespace

Declarations l1_declarations() {
  // clang-format off
  return {.title = "L1 cache", .place = 620, .parameters = {
    integer_parameter("l1.bytes", 64 << 10, 0, 1 << 26, "bytes", "In each cluster; 0 for no L1. It serves `global.lines_per_cycle`."),
    integer_parameter("l1.ways", 4, 1, 1024, "lines", "In a set."),
    cycles_parameter("l1.latency", 16, "Of a hit. Every request that goes further takes it too."),
    integer_parameter("l1.outstanding", 128, 1, 1 << 16, "lines", "That it may be fetching at once."),
  }, .counters = {
    {"l1.hits", "lines", "Loaded, whose sectors were there or on their way."},
    {"l1.misses", "lines", "Loaded, with a sector to fetch."},
    {"l1.miss_wait_cycles", "cycles", "That misses waited because `l1.outstanding` were being fetched."},
  }, .costs = {{"l1", describe_l1}}};
  // clang-format on
}

[[gnu::noinline]] Cycle L1Cache::pass_on(const LineRequest& request, Cycle start) {
  // Only the last level knows an atomic's result.
  if (request.kind != AccessKind::store) tags_.drop(request.line);
  return next->transfer(request, start);
}

Cycle L1Cache::load(const LineRequest& request, Cycle start, MemoryLevel& below) {
  CacheTags::Way& way = tags_.use(request.line);
  if (way.line != request.line) {
    const Cycle arrives = fetch(request, request.sectors, start, below);
    way = {request.line, arrives, request.sectors, request.sectors};
    return arrives;
  }
  const std::uint32_t missing = request.sectors & ~way.valid;
  if (missing == 0) {
    ++hits_;
    return way.ready(request.sectors, start);
  }
  way.fill(missing, start, fetch(request, missing, start, below));
  return way.filled;
}

Cycle L1Cache::fetch(const LineRequest& request, std::uint32_t sectors, Cycle start,
                     MemoryLevel& below) {
  ++misses_;
  const Cycle sent = std::max(start, outstanding_.room().until);
  miss_waits_ += sent - start;
  fetch_.line = request.line;
  fetch_.issued = request.issued;
  if (fetch_.sectors != sectors) [[unlikely]] {
    fetch_.sectors = sectors;
    fetch_.bytes = shape_.bytes_in(sectors);
  }
  const Cycle arrives = below.transfer(fetch_, sent);
  outstanding_.push({arrives});
  return arrives;
}

Cycle L1Cache::transfer(const LineRequest& request, Cycle start) {
  start += latency_;
  return request.kind == AccessKind::load ? load(request, start, *next.operator->())
                                          : pass_on(request, start);
}

[[gnu::flatten]] Cycle L1Cache::transfer_all(LineRequests requests, Cycle start) {
  if (requests.listed.empty() || requests.listed[0].kind != AccessKind::load)
    return MemoryLevel::transfer_all(requests, start);
  MemoryLevel& below = *next.operator->();
  return requests.send(start + latency_,
                       [&](auto& request, Cycle at) { return load(request, at, below); });
}

}  // namespace hdcsim
