#include <ostream>

#include "sim/cli/common_options.hpp"
#include "sim/cli/machine_outputs.hpp"
#include "sim/cli/progress_line.hpp"
#include "sim/run/replay.hpp"
#include "sim/tools/summary/run_report.hpp"

namespace hdcsim {
namespace {

Status replay_trace(const Invocation& call) {
  RunOptions options{.max_cycles = call.count("max-cycles")};
  const Architecture architecture = architecture_of(call);
  const StudyOptions wanted = study_options(call, options.mode);
  MachineOutputs outputs(call, architecture, options);

  const Subject trace{.operand = call.operands[0], .trace = true};
  const Study done = with_progress(call, options, [&](const RunOptions& shown) {
    return study(trace, shown, wanted,
                 [&](const RunOptions& watched) { return trace.simulate(architecture, watched); });
  });
  write_report(call, run_report(done));
  outputs.write();
  return Status::done;
}

}  // namespace

Command replay_command() {
  return {"TRACE", "Time a trace on a machine",
          MachineOutputs::after(with_report_options(
              {arch_option(), set_option(), {"max-cycles", "N", "give up after so many cycles"}})),
          replay_trace};
}

}  // namespace hdcsim
