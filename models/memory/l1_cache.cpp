#include "models/memory/l1_cache.hpp"

#include <utility>

#include "models/memory/cache_cost.hpp"

namespace hdcsim {
namespace {

void describe_l1(Bill& bill) {
  if (!has_dram(bill.architecture) || bill.size("l1.bytes") == 0) return;
  const double line = bill.size("global.line_bytes");
  const CacheArrays cache(bill, "l1", l1_bytes_a_cycle(bill.architecture),
                          bill.size("global.lines_per_cycle"),
                          2 * bill.wires(1, bill.cluster_mm).nanoseconds);
  bill.charge("global.lines", cache.look_up);
  bill.charge("global.bytes", cache.read_a_byte);
  for (const char* fill : {"l1.misses", "l1.prefetches"})
    bill.charge(fill, line * cache.write_a_byte);
  bill.in_each_cluster(cache.all + bill.size("l1.prefetch_lines") * bill.adder(32));
  // Lanes reach their words through a crossbar, unless that is shared memory's.
  const double banks = bill.size("l1.banks");
  if (bill.size("l1.unified") == 0)
    bill.in_each_cluster(bill.network(std::max(banks, 2.0), 8 * bill.size("l1.bank_bytes")));
}

}  // namespace

double l1_bytes_a_cycle(const Architecture& machine) {
  const bool banked =
      has_dram(machine) && machine.integer("l1.bytes") > 0 && machine.integer("l1.banks") > 0;
  return static_cast<double>(banked ? machine.integer("l1.banks") * machine.integer("l1.bank_bytes")
                                    : machine.integer("global.lines_per_cycle") *
                                          machine.integer("global.line_bytes"));
}

Declarations l1_declarations() {
  // clang-format off
  return {.title = "L1 cache", .place = 620, .parameters = {
    integer_parameter("l1.bytes", 64 << 10, 0, 1 << 26, "bytes", "In each cluster; 0 for no L1. It serves `global.lines_per_cycle`."),
    integer_parameter("l1.ways", 4, 1, 1024, "lines", "In a set."),
    cycles_parameter("l1.latency", 16, "Of a hit. Every request that goes further takes it too."),
    integer_parameter("l1.outstanding", 128, 1, 1 << 16, "lines", "That it may be fetching at once."),
    integer_parameter("l1.banks", 0, 0, 1024, "banks", "Of its data, which limit an access as those of shared memory do; 0 for a whole line from each lookup."),
    integer_parameter("l1.bank_bytes", 4, 1, 4096, "bytes", "In a bank's word."),
    boolean_parameter("l1.unified", false, "It has one crossbar with shared memory, so each cycle of an access is also a pass of that."),
    integer_parameter("l1.prefetch_lines", 0, 0, 64, "lines", "That it fetches after one that a load misses, or is the first to use; 0 for no prefetcher."),
  }, .counters = {
    {"l1.hits", "lines", "Loaded, whose sectors were there or on their way."},
    {"l1.misses", "lines", "Loaded, with a sector to fetch."},
    {"l1.prefetches", "lines", "Fetched before any load asked for them."},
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
    ++misses_;
    const Cycle arrives = fetch(request, request.sectors, start, below);
    way = {request.line, arrives, request.sectors, request.sectors};
    return arrives;
  }
  const std::uint32_t missing = request.sectors & ~way.valid;
  if (missing == 0) {
    ++hits_;
    return way.ready(request.sectors, start);
  }
  ++misses_;
  way.fill(missing, start, fetch(request, missing, start, below));
  return way.filled;
}

[[gnu::noinline]] Cycle L1Cache::load_and_prefetch(const LineRequest& request, Cycle start) {
  MemoryLevel& below = *next.operator->();
  CacheTags::Way* const held = tags_.find(request.line);
  const bool leads = held == nullptr || std::exchange(held->unused, false);
  const Cycle done = load(request, start, below);
  LineRequest ahead = request;
  const std::uint32_t all = shape_.sectors_of(0, shape_.line.value());
  while (leads && ++ahead.line <= request.line + prefetch_lines_) {
    if (tags_.find(ahead.line) != nullptr) continue;
    ++prefetches_;
    const Cycle arrives = fetch(ahead, all, start, below);
    tags_.use(ahead.line) = {ahead.line, arrives, all, all, 0, true};
  }
  return done;
}

Cycle L1Cache::fetch(const LineRequest& request, std::uint32_t sectors, Cycle start,
                     MemoryLevel& below) {
  const Cycle sent = std::max(start, outstanding_.room().until);
  miss_waits_ += sent - start;
  fetch_.line = request.line;
  fetch_.issued = request.issued;
  fetch_.sender = request.sender;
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
  if (request.kind != AccessKind::load) return pass_on(request, start);
  return prefetch_lines_ > 0 ? load_and_prefetch(request, start)
                             : load(request, start, *next.operator->());
}

[[gnu::flatten]] Cycle L1Cache::transfer_all(LineRequests requests, Cycle start) {
  if (requests.listed.empty() || requests.listed[0].kind != AccessKind::load || prefetch_lines_ > 0)
    return MemoryLevel::transfer_all(requests, start);
  MemoryLevel& below = *next.operator->();
  return requests.send(start + latency_,
                       [&](auto& request, Cycle at) { return load(request, at, below); });
}

}  // namespace hdcsim
