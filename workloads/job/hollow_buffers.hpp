// A buffer that timing mode never reads may be far larger than the host's memory. Such a one has
// its size in the job's constants, and an empty array.
#pragma once

#include "workloads/job/job.hpp"

namespace hdcsim {

/// As far as an address can reach into one buffer.
inline constexpr std::uint64_t kMaxHollowBytes = segment_address(1) / 2;

JobBuffer& provide_hollow(Job& job, const std::string& name, Type type, const Array::Shape& shape);

[[nodiscard]] bool is_hollow(const Job& job, const JobBuffer& buffer);

/// Gives the buffer an array after all.
void make_solid(const Job& job, JobBuffer& buffer);

/// Addresses for the buffer, which all hollow ones share and which no memory backs.
std::span<std::byte> hollow_bytes(const Job& job, const JobBuffer& buffer);

}  // namespace hdcsim
