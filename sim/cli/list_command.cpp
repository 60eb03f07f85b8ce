#include <ostream>

#include <fmt/core.h>

#include "models/kernel/architecture.hpp"
#include "sim/cli/command.hpp"
#include "sim/run/installation.hpp"
#include "workloads/job/workload.hpp"

namespace hdcsim {
namespace {

Status list(const Invocation& call) {
  call.out << "Workloads\n";
  for (const std::string& name : workload_names(workloads_folder())) {
    call.out << fmt::format("  {:<17} {}\n", name,
                            Workload::load(name, workloads_folder()).description);
  }
  call.out << "\nArchitectures\n";
  for (const std::string& name : preset_names(presets_folder())) {
    call.out << fmt::format("  {:<17} {}\n", name,
                            Architecture::load(name, presets_folder()).description);
  }
  return Status::done;
}

}  // namespace

Command list_command() { return {"", "List the shipped workloads and architectures", {}, list}; }

}  // namespace hdcsim
