// Why an instruction issued no sooner.
#include <fmt/core.h>

#include "sim/tools/debug/debugger.hpp"
#include "sim/tools/debug/values.hpp"

namespace hdcsim::debug {
namespace {

std::string cycles(Cycle count) { return fmt::format("{} cycle{}", count, count == 1 ? "" : "s"); }

/// Of the registers that the instruction names, the one that was ready last, if it had to wait for
/// any.
std::string awaited_register(const FollowedRun& run, const FollowedThread& thread,
                             const IssueEvent& event) {
  const Instruction& instruction = *event.record.instruction;
  Issue latest{.done = thread.last.cycle + 1};
  RegisterId latest_id = 0;
  for (const RegisterList* list : {&instruction.reads, &instruction.writes}) {
    for (const RegisterId id : *list) {
      const auto found = thread.producers.find(id);
      // The tile unit can take an instruction whose operands are still on their way.
      if (found == thread.producers.end() || found->second.done > event.cycle) continue;
      if (found->second.done > latest.done) std::tie(latest_id, latest) = *found;
    }
  }
  if (latest.instruction == nullptr) return "";
  return fmt::format(
      "  Register: {} is ready in cycle {}. It is written by this, issued in cycle {}:\n  {}\n",
      register_label(Register::with_id(latest_id),
                     run.names().visible(instruction, instruction.origin)),
      latest.done, latest.cycle, line_text(run.job().program, latest.instruction->origin));
}

}  // namespace

std::string explain_stall(const FollowedRun& run, const FollowedThread& thread,
                          const IssueEvent& event) {
  std::string text = line_text(run.job().program, event.record.instruction->origin) + "\n";
  if (thread.last.instruction == nullptr)
    return text +
           fmt::format("No stall: it is the thread's first instruction, and issues in cycle {}.\n",
                       event.cycle);
  const Cycle earliest = thread.last.cycle + 1;
  text += event.cycle <= earliest ? "No stall" : "It stalls for " + cycles(event.cycle - earliest);
  text +=
      fmt::format(": the instruction before issued in cycle {}, and this one issues in cycle {}.\n",
                  thread.last.cycle, event.cycle);
  if (event.cycle <= earliest) return text;

  // If an issue slot went unused meanwhile, the thread cannot have been ready.
  const Cycle crowded_from = std::max(earliest, run.full_since(event.core, event.cycle));
  if (crowded_from > earliest) {
    const CauseDeclaration& cause = causes()[static_cast<std::size_t>(event.cause)];
    text += fmt::format("  Cause: {}; it {}.\n", cause.name, cause.description);
  }
  text += awaited_register(run, thread, event);
  if (crowded_from < event.cycle) {
    text += fmt::format("  Other threads took every issue slot of core {} for the last {}.\n",
                        event.core, cycles(event.cycle - crowded_from));
  } else if (event.stalled > 0) {
    text += fmt::format("  Core {} had nothing else to issue for the last {}.\n", event.core,
                        cycles(event.stalled));
  }
  return text;
}

}  // namespace hdcsim::debug
