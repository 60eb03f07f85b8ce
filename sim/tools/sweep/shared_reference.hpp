// The points of a sweep that have the same inputs compute their reference once.
#pragma once

#include "workloads/job/job.hpp"

namespace hdcsim::sweep {

/// Gives the job's buffers their expected values from the file `key` in the folder. The first
/// process to want that writes it, while the others wait. False if each run must have its own.
bool share_reference(Job& job, const std::filesystem::path& folder, const std::string& key);

}  // namespace hdcsim::sweep
