#pragma once

#include "isa/record.hpp"
#include "models/kernel/statistics.hpp"

namespace hdcsim {

struct IssueEvent {
  std::uint32_t core;
  std::uint64_t group;
  std::uint32_t thread;
  const Record& record;
  Cycle cycle;    ///< in which it issued
  Cycle done;     ///< in which its result is ready
  Cycle stalled;  ///< the cycles just before in which the core issued nothing
  Cause cause;    ///< of those
};

/// One burst that DRAM is asked for. These come in the order of the instructions that caused them,
/// which is not quite that of their cycles.
struct DramEvent {
  std::uint64_t address;
  std::uint64_t bytes;
  bool write;
  Cycle cycle;  ///< in which it reaches the controller
};

/// Watches a machine without changing its timing. Each core's events come in order, but a core
/// may be ahead of the others.
class MachineObserver {
 public:
  virtual ~MachineObserver() = default;
  virtual void launch_started(const LaunchSource& /*source*/, Cycle /*cycle*/) {}
  virtual void issued(const IssueEvent& event) = 0;
  /// A unit has just done more of an instruction that issued earlier.
  virtual void worked_for(const Instruction& /*instruction*/) {}
  virtual void dram_requested(const DramEvent& /*event*/) {}
};

}  // namespace hdcsim
