// What timing mode may leave out of a program.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "isa/program.hpp"

namespace hdcsim {

struct TimingPlan {
  std::vector<bool> buffer_needed;  ///< whether its contents are ever read
  /// The kernels that write nothing that is read, so that leaving out a group changes no other.
  std::set<std::string> kernels_without_effect;
};

/// Marks the instructions whose values are skipped. Throws InputError if the program's control
/// flow, sizes or addresses could depend on one of them.
TimingPlan plan_timing(Program& program, const std::vector<Launch>& launches);

}  // namespace hdcsim
