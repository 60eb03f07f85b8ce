// Runs on hardware that changes values. The metrics come from those values, and the check from a
// second, exact execution.
#pragma once

#include "isa/execution/inexact.hpp"
#include "sim/run/run.hpp"

namespace hdcsim {

/// Nothing, for a machine that is always exact.
std::optional<InexactHardware> inexact_hardware(const Architecture& architecture);

/// Runs the launches and checks them. It leaves the inexact values in the job's buffers, and
/// returns the metrics that set them beside the exact ones.
Metrics run_inexact(Job& job, InexactHardware& hardware, RunOptions options, RunResult& result);

}  // namespace hdcsim
