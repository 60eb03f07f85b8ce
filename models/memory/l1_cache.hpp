// A cluster's cache for loads. Stores and atomics go through it to the last level.
#pragma once

#include "models/kernel/context.hpp"
#include "models/kernel/declarations.hpp"
#include "models/kernel/interfaces.hpp"
#include "models/memory/cache_tags.hpp"
#include "models/memory/line_shape.hpp"

namespace hdcsim {

Declarations l1_declarations();

class L1Cache : public sc_core::sc_module, public MemoryLevel {
 public:
  sc_core::sc_port<MemoryLevel> next{"next"};

  L1Cache(const sc_core::sc_module_name& name, const Context& context);

  Cycle transfer(const LineRequest& request, Cycle start) override;
  Cycle transfer_all(LineRequests requests, Cycle start) override;
  void invalidate() { tags_.clear(); }

 private:
  Cycle load(const LineRequest& request, Cycle start, MemoryLevel& below);
  Cycle fetch(const LineRequest& request, std::uint32_t sectors, Cycle start, MemoryLevel& below);
  Cycle pass_on(const LineRequest& request, Cycle start);

  LineShape shape_;
  CacheTags tags_;
  Queue outstanding_;
  Cycle latency_;
  LineRequest fetch_;  ///< the last one; the next is mostly the same
  std::uint64_t& hits_;
  std::uint64_t& misses_;
  std::uint64_t& miss_waits_;
};

}  // namespace hdcsim
