// Global memory with one latency and no caches: an SRAM on the chip, a host's, or an ideal one.
#pragma once

#include <unordered_set>

#include "models/kernel/block.hpp"
#include "models/memory/atomic_unit.hpp"

namespace hdcsim {

Declarations flat_memory_declarations();

class FlatMemory : public Block, public MemoryLevel {
 public:
  using Block::Block;

  Cycle transfer(const LineRequest& request, Cycle start) override;

 private:
  bool bounded_ = choice("global.model") == "sram";
  Cycle latency_ = integer(bounded_ ? "global.sram_latency" : "global.ideal_latency");
  std::uint64_t bytes_ = integer("global.sram_bytes");
  std::uint64_t line_bytes_ = integer("global.line_bytes");
  std::unordered_set<std::uint64_t> lines_used_;
  bool queues_atomics_ = choice("global.model") != "ideal";
  AtomicUnit atomics_{context_};
};

}  // namespace hdcsim
