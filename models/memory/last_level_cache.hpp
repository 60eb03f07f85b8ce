// The write-back cache that all clusters share.
#pragma once

#include "models/kernel/declarations.hpp"
#include "models/memory/atomic_unit.hpp"
#include "models/memory/cache_tags.hpp"
#include "models/memory/line_shape.hpp"

namespace hdcsim {

Declarations last_level_declarations();

class LastLevelCache : public sc_core::sc_module, public MemoryLevel {
 public:
  sc_core::sc_port<MemoryLevel> next{"next"};

  LastLevelCache(const sc_core::sc_module_name& name, const Context& context);

  Cycle transfer(const LineRequest& request, Cycle start) override;

 private:
  struct Trip {
    Cycle sent;
    Cycle done;
  };

  Cycle serve(const LineRequest& request, Cycle start);
  void count_bytes(std::uint32_t bytes);
  /// Reads or writes sectors in the next level, as soon as few enough others are outstanding.
  Trip send(AccessKind kind, std::uint64_t line, std::uint32_t sectors, Cycle issued, Cycle start);

  LineShape shape_;
  CacheTags tags_;
  Divisor width_;
  Calendar port_;
  Places outstanding_;
  AtomicUnit atomics_;
  Cycle latency_;
  std::uint64_t& busy_cycles_;
  std::uint64_t& bytes_;
  std::uint64_t& hits_;
  std::uint64_t& misses_;
  std::uint64_t& write_backs_;
  std::uint64_t& miss_waits_;
};

}  // namespace hdcsim
