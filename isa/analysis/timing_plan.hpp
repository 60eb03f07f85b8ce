// What timing mode may leave out of a program.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "isa/program.hpp"

namespace hdcsim {

struct TimingPlan {
  std::vector<bool> buffer_needed;  ///< whether its contents are ever read
  /// The kernels whose groups may be left out. They write nothing that is read, so that this
  /// changes no other group, and read no clock and no atomic's result, so that their work is known
  /// ahead.
  std::set<std::string> skippable;
};

/// Marks the instructions whose values are skipped. Throws InputError if the program's control
/// flow, sizes or addresses could depend on one of them.
TimingPlan plan_timing(Program& program, const std::vector<Launch>& launches);

}  // namespace hdcsim
