// The files that `run` and `replay` can write by watching the machine.
#pragma once

#include <optional>

#include "sim/cli/command.hpp"
#include "sim/run/dram_trace.hpp"
#include "sim/run/run.hpp"
#include "sim/tools/timelines/viewers.hpp"

namespace hdcsim {

class MachineOutputs {
 public:
  /// A command's own options, and then those that this class reads.
  static std::vector<Option> after(std::vector<Option> options);

  /// Refuses bad options before the run, and adds the observers that they ask for.
  MachineOutputs(const Invocation& call, const Architecture& architecture, RunOptions& options);
  MachineOutputs(const MachineOutputs&) = delete;
  MachineOutputs& operator=(const MachineOutputs&) = delete;

  /// After the run.
  void write();

 private:
  const Invocation& call_;
  std::optional<Timeline> timeline_;
  TimelineFormat format_ = nullptr;
  std::optional<DramTraceWriter> dram_trace_;
};

}  // namespace hdcsim
