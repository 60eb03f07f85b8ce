#include "base/file_ledger.hpp"
#include "isa/analysis/race_checker.hpp"
#include "sim/cli/common_options.hpp"
#include "sim/cli/machine_outputs.hpp"
#include "sim/cli/progress_line.hpp"
#include "sim/tools/summary/check_text.hpp"
#include "sim/tools/summary/run_report.hpp"
#include "workloads/job/dump.hpp"

namespace hdcsim {
namespace {

Mode allowed_mode(const Invocation& call) {
  const Mode mode = mode_of(call);
  if (mode == Mode::timing && (call.has("dump") || call.has("trace") || call.has("check-races"))) {
    throw InputError("--dump, --trace and --check-races need the values that --mode timing skips");
  }
  return mode;
}

std::vector<Assignment> dumps_of(const Invocation& call, const Job& job) {
  std::vector<Assignment> dumps;
  for (const std::string& text : call.all("dump")) {
    const Assignment& dump = dumps.emplace_back(Assignment::parse("--dump", text));
    FileLedger::claim_output(dump.value, "--dump");
    check_dump(job, dump.key, dump.value);
  }
  return dumps;
}

std::optional<std::filesystem::path> trace_of(const Invocation& call) {
  if (!call.has("trace")) return std::nullopt;
  if (call.text("trace") == "-") throw InputError("--trace needs a file's name");
  call.claim_output("trace");
  return call.text("trace");
}

Status run_workload(const Invocation& call) {
  RunOptions options{
      .mode = allowed_mode(call), .max_cycles = call.count("max-cycles"), .repeat_reference = true};
  RaceChecker races;
  if (call.has("check-races")) options.execution_observers.push_back(&races);
  const Architecture architecture = architecture_of(call);
  const StudyOptions wanted = study_options(call, options.mode);
  options.trace = trace_of(call);
  MachineOutputs outputs(call, architecture, options);
  const Subject subject{call.operands[0], call.all("param"), false, fitting_of(call)};
  Job job = subject.load(architecture, options, !call.has("dump"));
  const std::vector<Assignment> dumps = dumps_of(call, job);

  const Study done = with_progress(call, options, [&](const RunOptions& shown) {
    return study(subject, shown, wanted,
                 [&](const RunOptions& watched) { return run(job, architecture, watched); });
  });
  const RunResult& result = done.result;
  write_report(call, run_report(done));
  outputs.write();
  for (const Assignment& dump : dumps) write_dump(job, dump.key, dump.value);
  for (const Mismatch& mismatch : result.check.mismatches)
    call.err << "hdcsim: wrong result: " << describe(mismatch) << "\n";
  return result.check.mismatches.empty() ? Status::done : Status::mismatch;
}

}  // namespace

Command run_command() {
  return {"WORKLOAD", "Simulate a workload on a machine and check its result",
          MachineOutputs::after(with_report_options({
              arch_option(),
              param_option(),
              set_option(),
              fit_option(),
              tune_option(),
              {"mode", "MODE",
               "timed (the default), functional for values alone, or timing for time alone"},
              {"dump", "BUFFER=FILE", "write a buffer as .npy or .csv, or `model` as .npz", true},
              {"max-cycles", "N", "give up after so many cycles; 0 for no limit"},
              {"check-races", "", "stop at a data race, or a read of unwritten shared memory"},
              {"trace", "FILE", "record a trace, for `hdcsim replay`"},
          })),
          run_workload};
}

}  // namespace hdcsim
