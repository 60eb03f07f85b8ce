// A workload file and the values of its parameters. docs/workload-files.md describes the format.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "base/document.hpp"
#include "base/parameter.hpp"

namespace hdcsim {

inline constexpr int kWorkloadFormat = 1;

struct Workload {
  /// Reads a file, a folder's workload.toml, or the workload in `shipped` that has this name.
  static Workload load(const std::string& name_or_path, const std::filesystem::path& shipped);

  void set(const Assignment& assignment);

  std::string name;
  std::string description;
  std::filesystem::path folder;  ///< what the paths in the file are relative to
  std::vector<Parameter> parameters;
  std::set<std::string> given;  ///< the parameters that set() was called for
  Document document;
};

/// The names of the workloads in a folder, sorted.
std::vector<std::string> workload_names(const std::filesystem::path& shipped);

/// Refuses a key that an expression or the assembly could not use as a name.
void require_identifier(const Node& node);

}  // namespace hdcsim
