// The [buffers] table of a workload file.
#pragma once

#include "workloads/job/job.hpp"

namespace hdcsim {

/// Reads the buffers that come from files, so that constants can use their shapes.
void read_buffer_files(const Node& buffers, Job& job);

/// Makes the other buffers, and gives all of them their shapes and checks.
void complete_buffers(const Node& buffers, Job& job);

/// Refuses buffers that are too large together. Call it before they are filled.
void check_total_bytes(const Job& job, const Location& where);

/// Fills a buffer that has a `random_range`.
void fill_randomly(JobBuffer& buffer, std::int64_t seed, std::size_t first = 0,
                   std::size_t end = SIZE_MAX);

}  // namespace hdcsim
