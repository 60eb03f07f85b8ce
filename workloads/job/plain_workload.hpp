// A job as a workload that needs no compiler and no host: assembly, launches and arrays.
#pragma once

#include "workloads/job/job.hpp"

namespace hdcsim {

/// Assembly that needs no other file.
std::string plain_assembly(const Job& job);

/// Runs the job's reference kernel, for the values to expect. Returns the files that it wrote.
/// Throws InputError, having written nothing, if one of them exists.
std::vector<std::filesystem::path> write_plain_workload(Job& job,
                                                        const std::filesystem::path& folder);

}  // namespace hdcsim
