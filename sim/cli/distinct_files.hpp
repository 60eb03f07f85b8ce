#pragma once

#include "sim/cli/command.hpp"

namespace hdcsim {

/// Refuses a command in which one output would replace another, or the workload, trace or
/// architecture that the command names.
void check_distinct_files(const Invocation& call);

}  // namespace hdcsim
