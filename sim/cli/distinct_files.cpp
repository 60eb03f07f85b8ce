#include <filesystem>

#include <fmt/core.h>

#include "base/error.hpp"
#include "sim/cli/common_options.hpp"
#include "sim/run/installation.hpp"

namespace hdcsim {
namespace {

namespace fs = std::filesystem;

struct NamedFile {
  std::string role;
  fs::path path;
};

std::vector<NamedFile> inputs_of(const Invocation& call) {
  std::vector<NamedFile> files;
  for (const std::string& operand : call.operands) {
    if (!is_shipped_workload(operand)) files.push_back({"the input", operand});
  }
  for (const std::string option : {"arch", "technology"}) {
    for (const std::string& name : call.all(option)) {
      if (fs::path(name).has_extension()) files.push_back({"--" + option, name});
    }
  }
  return files;
}

std::vector<NamedFile> outputs_of(const Invocation& call) {
  std::vector<NamedFile> files;
  for (const std::string option : {"json", "html", "trace", "timeline", "dram-trace", "output"}) {
    if (call.text(option, "-") != "-") files.push_back({"--" + option, call.text(option)});
  }
  for (const std::string& dump : call.all("dump"))
    files.push_back({"--dump", dump.substr(dump.find('=') + 1)});
  return files;
}

/// Empty for a device or a pipe, which several outputs may share, and for a path that is unusable.
fs::path identity(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_other(path, ignored)) return {};
  return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

}  // namespace

void check_distinct_files(const Invocation& call) {
  std::vector<NamedFile> taken = inputs_of(call);
  for (const NamedFile& output : outputs_of(call)) {
    const fs::path place = identity(output.path);
    for (const NamedFile& other : taken) {
      if (place.empty() || place != identity(other.path)) continue;
      throw InputError(fmt::format("{} and {} cannot both be '{}'", other.role, output.role,
                                   output.path.string()));
    }
    taken.push_back(output);
  }
}

}  // namespace hdcsim
