#include <ostream>

#include "sim/cli/common_options.hpp"
#include "workloads/job/plain_workload.hpp"

namespace hdcsim {
namespace {

Status compile_workload(const Invocation& call) {
  if (call.has("out") && call.text("out").empty()) throw InputError("--out needs a folder's name");
  const Subject subject{call.operands[0], call.all("param"), false, fitting_of(call)};
  Job job = subject.load(architecture_of(call), {});
  if (!call.has("out")) {
    call.out << plain_assembly(job);
    return Status::done;
  }
  for (const std::filesystem::path& file : write_plain_workload(job, call.text("out")))
    call.out << "Wrote " << file.string() << "\n";
  return Status::done;
}

}  // namespace

Command compile_command() {
  return {"WORKLOAD",
          "Fit a workload to a machine, and show its assembly",
          {arch_option(),
           param_option(),
           set_option(),
           tune_option(),
           {"out", "DIR", "write a plain workload there: assembly, launches and data"}},
          compile_workload};
}

}  // namespace hdcsim
