// Memory whose writes stop the debugger.
#pragma once

#include "sim/tools/debug/values.hpp"

namespace hdcsim::debug {

class Watch {
 public:
  /// Throws InputError unless the selection is one stretch of memory.
  Watch(Selection selection, const FollowedRun& run);

  [[nodiscard]] std::string text() const;
  [[nodiscard]] bool ends_with(std::uint64_t group) const {
    return part_.shared() && part_.group == group;
  }

  /// The old and new values, if the instruction wrote there; otherwise nothing.
  std::string changes(const FollowedRun& run, const FollowedThread& thread, const Record& record);

 private:
  Selection part_;
  std::size_t first_;       ///< element
  std::uint64_t physical_;  ///< the address of that, as a record has it
  Array seen_;
};

}  // namespace hdcsim::debug
