// Global memory with one latency, and no limit on its bandwidth but the clusters' ports.
#pragma once

#include "models/kernel/block.hpp"
#include "models/kernel/interfaces.hpp"

namespace hdcsim {

inline Declarations ideal_memory_declarations() {
  // clang-format off
  return {.title = "Ideal memory", .place = 660, .parameters = {
    cycles_parameter("global.ideal_latency", 40, "Of every line, if `global.model` is `ideal`."),
  }};
  // clang-format on
}

class IdealMemory : public Block, public MemoryLevel {
 public:
  using Block::Block;

  Cycle transfer(const LineRequest& /*request*/, Cycle start) override { return start + latency_; }

 private:
  Cycle latency_ = integer("global.ideal_latency");
};

}  // namespace hdcsim
