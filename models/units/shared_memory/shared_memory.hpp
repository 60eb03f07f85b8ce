// A cluster's banked shared memory, with its atomics.
#pragma once

#include <array>

#include "models/kernel/interfaces.hpp"
#include "models/kernel/jitter.hpp"
#include "models/kernel/unit.hpp"
#include "models/units/shared_memory/bank_conflicts.hpp"

namespace hdcsim {

class SharedMemory : public Unit, public SharedInterface {
 public:
  SharedMemory(const sc_core::sc_module_name& name, const Context& context);

  void plan(const Access& access, AccessKind kind, std::vector<Cost>& trips) override;
  Cycle pass(std::uint64_t passes, Cycle start) override;
  Access split_overflow(Access& access) override;

 private:
  enum class Method : std::uint8_t { merged, serial, loop };

  struct Rule {
    Method method = Method::merged;
    Cycle overhead = 0;
    Cost cost;  ///< `passes` is for each word or lane in the fullest bank
  };

  Pipe banks_;
  BankConflicts conflicts_;
  std::array<Rule, 6> rules_;  ///< by AccessKind
  Jitter jitter_;
  Cycle pass_interval_;
  std::uint64_t size_;
  std::uint64_t overflow_base_;  ///< of this cluster's own region of global memory
  std::vector<std::uint64_t> inside_;
  std::vector<std::uint64_t> outside_;
  std::uint64_t& accesses_;
  std::uint64_t& bytes_;
  std::uint64_t& conflict_passes_;
  std::uint64_t& overflow_bytes_;
};

}  // namespace hdcsim
