#include <algorithm>
#include <ostream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "isa/assembler/assembler.hpp"
#include "sim/cli/command.hpp"
#include "sim/report/numbers.hpp"
#include "sim/tools/timelines/timeline.hpp"
#include "traces/recorded/trace_reader.hpp"

namespace hdcsim {
namespace {

void print_summary(const TraceReader& trace, std::ostream& out) {
  const TraceHeader& header = trace.header();
  out << fmt::format("A trace of {}\n", header.workload);
  for (const Parameter& parameter : header.parameters) {
    if (!parameter.text().empty())
      out << fmt::format("  {} = {}\n", parameter.key, parameter.text());
  }
  constexpr std::string_view kRow = "{:>6}  {:<15} {:<15} {:>12} {:>8} {:>17}\n";
  out << "\n" << fmt::format(kRow, "Launch", "name", "kernel", "groups", "threads", "instructions");
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < header.launches.size(); ++i) {
    const Launch& launch = header.launches[i];
    const std::uint64_t instructions = trace.summary().instructions[i];
    out << fmt::format(kRow, i, launch.name, launch.kernel, with_commas(launch.groups()),
                       launch.threads, with_commas(instructions));
    total += instructions;
  }
  out << fmt::format("\n{} instructions in {} bytes, {:.3g} an instruction.\n", with_commas(total),
                     with_commas(trace.file_bytes()),
                     static_cast<double>(trace.file_bytes()) /
                         static_cast<double>(std::max<std::uint64_t>(total, 1)));
  const std::string& dependence = trace.summary().timing_dependence;
  out << (dependence.empty()
              ? "Replay is exact on any machine.\n"
              : fmt::format("Replay is approximate. Timing steered the run, first at\n  {}\n",
                            dependence));
}

std::string access_text(const Access& access) {
  const std::string_view space = access.space == Space::shared ? "shared" : "global";
  if (access.pieces() == 0) return "no bytes";
  if (access.rows == 0)
    return fmt::format("{} bytes at each of {} {:#x}", access.bytes, space,
                       fmt::join(access.lanes, " "));
  std::string first = fmt::format("{} bytes at {} {:#x}", access.bytes, space, access.address);
  if (access.rows == 1) return first;
  return fmt::format("{} rows of {}, {} apart", access.rows, first, access.stride);
}

std::string record_text(const Record& record) {
  const Instruction& instruction = *record.instruction;
  std::vector<std::string> parts;
  if (record.taken) parts.emplace_back("taken");
  if (instruction.has(field::kTile)) {
    parts.push_back(fmt::format("m {}, n {}, k {} of {}", record.tile.m, record.tile.n,
                                record.tile.k, name_of(record.tile_type)));
  } else if (record.elements > 0) {
    parts.push_back(fmt::format("{} x {} bits", record.elements, record.bits));
  }
  if (instruction.has(field::kAccess)) parts.push_back(access_text(record.access));
  if (instruction.has(field::kDestination))
    parts.push_back("to " + access_text(record.destination));
  return fmt::format("{}", fmt::join(parts, "; "));
}

void print_thread(const Program& program, ThreadSource& thread, const Window& window,
                  std::ostream& out) {
  bool halted = false;
  for (std::uint64_t n = 0; !halted && n < window.end && out; ++n) {
    const Record& record = thread.commit(0);
    halted = record.instruction->control == Control::halt;
    if (!window.contains(n)) continue;
    const Origin& origin = program.origins[record.instruction->origin];
    std::string line =
        fmt::format("{:>8}  {:<22} {:<44} {}", n, fmt::format("{}:{}", origin.file, origin.line),
                    disassemble(program, *record.instruction), record_text(record));
    line.erase(line.find_last_not_of(' ') + 1);
    out << line << "\n";
  }
}

/// The option's value, or 0.
std::uint64_t choose(const Invocation& call, const std::string& option, std::uint64_t count) {
  const std::uint64_t chosen = call.count(option).value_or(0);
  if (chosen >= count) {
    throw InputError({"--" + option},
                     fmt::format("there is no {} {}: there are {}, from 0", option, chosen, count));
  }
  return chosen;
}

Status show_trace(const Invocation& call) {
  TraceReader trace(call.operands[0]);
  if (call.options.empty()) {
    print_summary(trace, call.out);
    return Status::done;
  }
  const Window window = Window::parse(call.text("window", ":"), "--window");
  const std::unique_ptr<LaunchSource> source =
      trace.source(choose(call, "launch", trace.header().launches.size()));
  const std::uint64_t group = choose(call, "group", source->launch.groups());
  const auto thread = static_cast<std::uint32_t>(choose(call, "thread", source->launch.threads));
  call.out << describe_thread(source->launch, group, thread) << "\n";
  print_thread(source->program, source->open(group)->thread(thread), window, call.out);
  return Status::done;
}

}  // namespace

Command trace_command() {
  return {"TRACE",
          "Summarise a recorded trace, or print one thread's instructions",
          {
              {"launch", "N", "the thread's launch, as the summary numbers them (default: 0)"},
              {"group", "N", "its group (default: 0)"},
              {"thread", "N", "its index in the group (default: 0)"},
              {"window", "FIRST:END", "only these of its instructions, counted from 0"},
          },
          show_trace};
}

}  // namespace hdcsim
