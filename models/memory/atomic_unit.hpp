// The arithmetic beside the last-level cache, where global atomics are carried out.
#pragma once

#include "models/kernel/block.hpp"
#include "models/kernel/declarations.hpp"
#include "models/kernel/interfaces.hpp"
#include "models/memory/calendar.hpp"
#include "models/memory/line_shape.hpp"
#include "models/memory/slices.hpp"

namespace hdcsim {

Declarations atomic_unit_declarations();

class AtomicUnit {
 public:
  explicit AtomicUnit(const Context& context);

  /// The request is here in cycle `arrival`, and its line `at_hand`. Returns when the last
  /// operation is complete.
  Cycle operate(const LineRequest& request, Cycle arrival, Cycle at_hand);

 private:
  struct BusyWord {
    std::uint64_t address = 0;
    double free = 0;
  };

  LineShape shape_;
  Slices places_;
  Calendar pipeline_{Calendar::kFine};
  std::vector<Calendar> slices_;
  // In fractions of a cycle.
  std::uint64_t lane_work_;
  std::uint64_t sector_work_;
  double same_interval_;
  double float_interval_;
  Cycle latency_;
  std::vector<BusyWord> busy_;  ///< hashed by address
  std::uint64_t& operations_;
  std::uint64_t& waits_;
};

}  // namespace hdcsim
