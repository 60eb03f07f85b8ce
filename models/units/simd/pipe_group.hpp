#pragma once

#include <string>
#include <vector>

#include "models/kernel/pipe.hpp"

namespace hdcsim {

/// Identical SIMD pipes, used like one. Work goes to whichever is free first.
class PipeGroup {
 public:
  PipeGroup(std::size_t count, Statistics& statistics, const std::string& unit)
      : first_(statistics.add_unit(unit), cause_named("simd_busy")) {
    for (std::size_t i = 1; i < count; ++i)
      others_.emplace_back(statistics.add_unit(unit), free().cause);
  }

  [[nodiscard]] const Wait& free() const { return first_.free(); }

  Cycle occupy(Cycle earliest, Cycle cycles) {
    const Cycle start = first_.occupy(earliest, cycles);
    if (!others_.empty()) [[unlikely]]
      find_first();
    return start;
  }

 private:
  void find_first() {
    for (Pipe& other : others_) {
      if (other.free().until < free().until) std::swap(other, first_);
    }
  }

  Pipe first_;  ///< to be free
  std::vector<Pipe> others_;
};

}  // namespace hdcsim
