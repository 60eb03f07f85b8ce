// The arithmetic beside the last-level cache, where global atomics are carried out.
#pragma once

#include "models/kernel/block.hpp"
#include "models/kernel/declarations.hpp"
#include "models/kernel/interfaces.hpp"
#include "models/memory/calendar.hpp"

namespace hdcsim {

Declarations atomic_unit_declarations();

class AtomicUnit {
 public:
  explicit AtomicUnit(const Context& context);

  /// `start` is when the line is at hand. Returns when the last operation is complete.
  Cycle operate(const LineRequest& request, Cycle start);

 private:
  struct BusyWord {
    std::uint64_t address = 0;
    Cycle free = 0;
  };

  Calendar pipeline_;
  std::uint64_t work_;  ///< of one operation, in the pipeline's fractions of a cycle
  Cycle same_interval_;
  Cycle latency_;
  std::vector<BusyWord> busy_;  ///< hashed by address
  std::uint64_t& operations_;
  std::uint64_t& waits_;
};

}  // namespace hdcsim
