// Measures the built program from outside, as a user would run it.
#pragma once

#include <optional>
#include <string>

namespace hdcsim::bench {

struct Cost {
  double seconds = 0;  ///< the process's CPU time, less that of the native reference kernel
  double peak_bytes = 0;
  double instructions = 0;       ///< simulated
  double macs = 0;               ///< if the workload has that metric
  double reference_seconds = 0;  ///< of one call
  double simulated_seconds = 0;
  double skipped_groups = 0;
  double uncertainty = 0;
};

/// Runs `hdcsim run` with these arguments, which spaces separate. Throws if it fails.
Cost measure(const std::string& arguments);

/// Host instructions in `Machine::run` for each simulated one; nothing without valgrind.
std::optional<double> host_instructions(const std::string& arguments);

}  // namespace hdcsim::bench
