// The version of this build, and the files that ship with it.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace hdcsim {

std::string_view version();

// These throw InputError if the shipped files cannot be found.
std::filesystem::path presets_folder();
std::filesystem::path workloads_folder();
std::filesystem::path library_folder();
std::filesystem::path validation_folder();

bool is_shipped_workload(const std::string& name);

/// Nothing, if the manual was left out of the installation.
std::optional<std::filesystem::path> manual_folder();

}  // namespace hdcsim
