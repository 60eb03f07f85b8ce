// A cluster's cache for loads. Stores and atomics go through it to the last level.
#pragma once

#include "models/kernel/block.hpp"
#include "models/kernel/interfaces.hpp"
#include "models/memory/cache_tags.hpp"
#include "models/memory/line_shape.hpp"

namespace hdcsim {

Declarations l1_declarations();

/// The most that a cluster's accesses can move.
double l1_bytes_a_cycle(const Architecture& machine);

class L1Cache : public Block, public MemoryLevel {
 public:
  sc_core::sc_port<MemoryLevel> next{"next"};

  using Block::Block;

  Cycle transfer(const LineRequest& request, Cycle start) override;
  Cycle transfer_all(LineRequests requests, Cycle start) override;
  void invalidate() { tags_.clear(); }

 private:
  Cycle load(const LineRequest& request, Cycle start, MemoryLevel& below);
  Cycle load_and_prefetch(const LineRequest& request, Cycle start);
  Cycle fetch(const LineRequest& request, std::uint32_t sectors, Cycle start, MemoryLevel& below);
  Cycle pass_on(const LineRequest& request, Cycle start);

  LineShape shape_{context_.architecture};
  CacheTags tags_{integer("l1.bytes"), shape_.line.value(), integer("l1.ways")};
  Queue outstanding_{integer("l1.outstanding")};
  Cycle latency_ = integer("l1.latency");
  std::uint64_t prefetch_lines_ = integer("l1.prefetch_lines");
  LineRequest fetch_;  ///< the last one; the next is mostly the same
  std::uint64_t& hits_ = counter("l1.hits");
  std::uint64_t& misses_ = counter("l1.misses");
  std::uint64_t& prefetches_ = counter("l1.prefetches");
  std::uint64_t& miss_waits_ = counter("l1.miss_wait_cycles");
};

}  // namespace hdcsim
