#include "sim/cli/machine_outputs.hpp"

#include <ostream>

#include <fmt/core.h>

namespace hdcsim {
namespace {

/// Whether `file` was given, which its `detail` needs.
bool wanted(const Invocation& call, const RunOptions& options, const std::string& file,
            const std::string& detail) {
  if (call.has(detail) && !call.has(file))
    throw InputError(fmt::format("--{} needs --{}", detail, file));
  if (call.has(file) && options.mode == Mode::functional)
    throw InputError(fmt::format("--{} needs a machine, and --mode functional has none", file));
  if (call.text(file) == "-") throw InputError(fmt::format("--{} needs a file's name", file));
  call.claim_output(file);
  return call.has(file);
}

}  // namespace

std::vector<Option> MachineOutputs::after(std::vector<Option> options) {
  options.insert(
      options.end(),
      {{"timeline", "FILE", "write a timeline: .json for Perfetto, .kanata for Konata, or .vcd"},
       {"timeline-window", "FIRST:END", "the cycles that it covers"},
       {"dram-trace", "FILE", "write the requests that reach DRAM"},
       {"dram-format", "NAME", "for dramsim3 (the default), ramulator1 or ramulator2"}});
  return options;
}

MachineOutputs::MachineOutputs(const Invocation& call, const Architecture& architecture,
                               RunOptions& options)
    : call_(call) {
  if (wanted(call, options, "timeline", "timeline-window")) {
    format_ = timeline_format(call.text("timeline"));
    const Window window = Window::parse(call.text("timeline-window", ":"), "--timeline-window");
    options.machine_observers.push_back(&timeline_.emplace(architecture.cores(), window));
  }
  if (wanted(call, options, "dram-trace", "dram-format")) {
    const auto dialect =
        static_cast<Dialect>(call.choice("dram-format", kDialectNames, "dramsim3"));
    options.machine_observers.push_back(
        &dram_trace_.emplace(call.text("dram-trace"), dialect, architecture));
  }
}

void MachineOutputs::write() {
  if (dram_trace_) dram_trace_->finish();
  if (!timeline_) return;
  timeline_->finish();
  AtomicFile file(call_.text("timeline"));
  format_(*timeline_, file);
  file.commit();
  if (timeline_->shortened()) {
    call_.err << fmt::format(
        "hdcsim: the timeline is full at cycle {0}; --timeline-window {0}: gives what follows\n",
        timeline_->window().end);
  } else if (timeline_->operations().empty()) {
    call_.err << "hdcsim: no instruction issued in the timeline's window\n";
  }
}

}  // namespace hdcsim
