// Running a job a part at a time, so that its memory does not grow with the number of parts.
#pragma once

#include "workloads/job/check.hpp"

namespace hdcsim {

/// The host's parts, unless the workload file or the program has changed what they rest on.
std::vector<Part> separable_parts(const Job& job);

/// Draws the part's random inputs.
void begin_part(Job& job, std::size_t part);

/// Adds the part's outputs to the check, and gives back its memory.
void end_part(Job& job, std::size_t part, Expectations expected, CheckResult& check);

}  // namespace hdcsim
