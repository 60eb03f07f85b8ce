#include <iostream>
#include <sstream>
#include <unistd.h>

#include "base/file.hpp"
#include "sim/cli/common_options.hpp"
#include "sim/tools/debug/debugger.hpp"

namespace hdcsim {
namespace {

Status debug_workload(const Invocation& call) {
  const bool scripted = call.text("script", "-") != "-";
  std::istringstream script(scripted ? read_text(call.text("script")) : "");
  const Architecture architecture = architecture_of(call);
  const std::optional<std::uint64_t> max_cycles = call.count("max-cycles");
  const Subject subject{call.operands[0], call.all("param"), false, fitting_of(call)};
  Job job = subject.load(architecture, {.max_cycles = max_cycles});

  const bool typed = !scripted && isatty(STDIN_FILENO) != 0;
  if (typed) {
    call.out << "`help` lists the commands, and Ctrl-C stops a running program.\n";
    std::signal(SIGINT, [](int) { debug::interrupted = 1; });
  }
  debug::Debugger debugger(job, architecture,
                           {scripted ? script : std::cin, scripted ? call.text("script") : "stdin",
                            typed, call.out, call.err, typed && isatty(STDOUT_FILENO) != 0});
  const debug::Ending ending = debugger.run(max_cycles);
  if (ending == debug::Ending::fault) return Status::fault;
  return ending == debug::Ending::mismatch ? Status::mismatch : Status::done;
}

}  // namespace

Command debug_command() {
  return {"WORKLOAD",
          "Step through a workload, look at its state, and ask why it stalls",
          {arch_option(),
           param_option(),
           set_option(),
           fit_option(),
           tune_option(),
           {"script", "FILE", "read the commands from this file, not from stdin"},
           {"max-cycles", "N", "stop with a fault after so many cycles; 0 for no limit"}},
          debug_workload};
}

}  // namespace hdcsim
