// Finds the effort of every group of a launch. It runs one group of each outline, with no machine.
#pragma once

#include "isa/effort.hpp"
#include "isa/execution/address_space.hpp"

namespace hdcsim {

/// For a kernel that timing mode may skip through. The survey throws ProgramFault if a group that
/// it runs faults, or has more than `limit` instructions. The arguments must outlast it.
Survey survey_of(const Program& program, const Launch& launch, const std::vector<Buffer>& buffers,
                 std::uint64_t limit);

}  // namespace hdcsim
