// What --dump writes: a buffer, or under the name "model" all that a prediction needs.
#pragma once

#include "workloads/job/job.hpp"

namespace hdcsim {

/// Throws the InputError that write_dump would for this name, extension or folder.
void check_dump(const Job& job, const std::string& name, const std::filesystem::path& path);

void write_dump(const Job& job, const std::string& name, const std::filesystem::path& path);

}  // namespace hdcsim
