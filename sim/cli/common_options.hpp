// The options and operands that several commands have.
#pragma once

#include "sim/cli/command.hpp"
#include "sim/report/report.hpp"
#include "sim/tools/profile/analysis.hpp"

namespace hdcsim {

inline Option arch_option() {
  return {"arch", "A", "a shipped architecture or a file (default: default)"};
}
inline Option set_option() { return {"set", "KEY=VALUE", "set an architecture parameter", true}; }
inline Option param_option() { return {"param,p", "NAME=VALUE", "set a workload parameter", true}; }
inline Option fit_option() {
  return {"fit", "A", "fit the program to this architecture, not to the one that runs it"};
}
inline Option tune_option() {
  return {"tune", "", "also try other fits of a tensor program, by simulation, and keep the best"};
}
inline Option json_option() {
  return {"json", "FILE", "write the result as JSON; with -, to stdout and nothing else there"};
}
inline Option technology_option() {
  return {"technology", "NAME",
          "in place of the architecture's: 65nm, 45nm, 28nm, 22nm, 7nm or a file"};
}
inline Option output_option() { return {"output,o", "FILE", "write to this file"}; }

/// A command's own options, and then `--json`, `--html`, `--profile` and `--technology`.
std::vector<Option> with_report_options(std::vector<Option> options);

/// Those of `--set`, and then `--technology`.
std::vector<std::string> settings_of(const Invocation& call);
Architecture architecture_of(const Invocation& call);
Fitting fitting_of(const Invocation& call);
Mode mode_of(const Invocation& call);
/// The program of the workload, or of the assembly file, that the first operand names.
Program load_program(const Invocation& call);

/// Refuses bad ones before the run.
StudyOptions study_options(const Invocation& call, Mode mode);

/// In the formats that were asked for. The text gives way to one that goes to stdout.
void write_report(const Invocation& call, const report::Report& report);

}  // namespace hdcsim
