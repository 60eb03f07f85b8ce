#include <algorithm>

#include "base/file_ledger.hpp"
#include "sim/cli/common_options.hpp"
#include "sim/cli/progress_line.hpp"
#include "sim/run/installation.hpp"
#include "sim/tools/compare/comparison_report.hpp"
#include "sim/tools/summary/check_text.hpp"

namespace hdcsim {
namespace {

Status compare_machines(const Invocation& call) {
  if (call.all("arch").size() < 2) throw InputError("compare needs --arch at least twice");
  std::vector<Architecture> machines;
  for (const std::string& name : call.all("arch"))
    machines.push_back(load_architecture(name, settings_of(call)));
  const StudyOptions wanted = study_options(call, Mode::timed);
  const std::vector<Subject> subjects =
      subjects_of(call.operands, call.all("param"), fitting_of(call));

  // A bad file, or one that an output would replace, must not show only after the first's runs.
  for (const Subject& subject : std::span(subjects).subspan(1)) {
    if (subject.trace) {
      FileLedger::note_input(subject.operand);
    } else {
      Subject untuned = subject;
      untuned.fitting.tune = false;
      static_cast<void>(untuned.load(machines.front(), {}, true));
    }
  }

  const SideBySide comparison = with_progress(
      call, {.max_cycles = call.count("max-cycles"), .repeat_reference = true},
      [&](const RunOptions& options) { return compare(subjects, machines, options, wanted); });
  write_report(call, comparison_report(comparison));
  Status status = Status::done;
  for (const Contest& contest : comparison.contests) {
    for (const Study& run : contest.runs) {
      for (const Mismatch& mismatch : run.result.check.mismatches) {
        call.err << fmt::format("hdcsim: wrong result of {} on {}: {}\n", contest.name,
                                run.result.architecture.name, describe(mismatch));
        status = Status::mismatch;
      }
    }
  }
  return status;
}

}  // namespace

Command compare_command() {
  return {"WORKLOAD|TRACE...", "Put machines side by side, and say why they differ",
          with_report_options({
              {"arch", "A", "a shipped architecture or a file; the first is the baseline", true},
              param_option(),
              set_option(),
              fit_option(),
              tune_option(),
              {"max-cycles", "N", "give up on a run after so many cycles; 0 for no limit"},
          }),
          compare_machines};
}

}  // namespace hdcsim
