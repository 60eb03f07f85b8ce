// The write-back cache that all clusters share.
#pragma once

#include "models/kernel/block.hpp"
#include "models/memory/atomic_unit.hpp"
#include "models/memory/cache_tags.hpp"
#include "models/memory/line_shape.hpp"

namespace hdcsim {

Declarations last_level_declarations();

class LastLevelCache : public Block, public MemoryLevel {
 public:
  sc_core::sc_port<MemoryLevel> next{"next"};

  using Block::Block;

  Cycle transfer(const LineRequest& request, Cycle start) override;

 private:
  struct Trip {
    Cycle sent;
    Cycle done;
  };

  Cycle serve(const LineRequest& request, Cycle start);
  Cycle pass_on(const LineRequest& request, Cycle start);
  void count_bytes(std::uint32_t bytes);
  /// Reads or writes sectors in the next level, as soon as few enough others are outstanding.
  Trip send(AccessKind kind, std::uint64_t line, std::uint32_t sectors, Cycle issued, Cycle start);

  bool absent_ = integer("llc.bytes") == 0;
  LineShape shape_{context_.architecture};
  CacheTags tags_{integer("llc.bytes"), shape_.line.value(), integer("llc.ways")};
  Divisor width_{integer("llc.bytes_per_cycle")};
  Calendar port_{static_cast<std::uint32_t>(width_.value())};
  Places outstanding_{integer("llc.outstanding")};
  AtomicUnit atomics_{context_};
  Cycle latency_ = integer("llc.latency");
  std::uint64_t& busy_cycles_ = add_unit("llc");
  std::uint64_t& bytes_ = counter("llc.bytes");
  std::uint64_t& hits_ = counter("llc.hits");
  std::uint64_t& misses_ = counter("llc.misses");
  std::uint64_t& fills_ = counter("llc.fills");
  std::uint64_t& write_backs_ = counter("llc.write_backs");
  std::uint64_t& miss_waits_ = counter("llc.miss_wait_cycles");
};

}  // namespace hdcsim
