// Live execution: the source of records that computes values.
#pragma once

#include <vector>

#include "isa/execution/thread.hpp"

namespace hdcsim {

/// Watches execution without changing it.
class ExecutionObserver {
 public:
  virtual ~ExecutionObserver() = default;
  virtual void launch_started(const LaunchSource& /*source*/) {}
  /// `thread.record` describes the instruction, whose results are in place.
  virtual void executed(const Thread& thread) = 0;
};

class Executor : public LaunchSource {
 public:
  Executor(const Program& launched, const Launch& grid, const std::vector<Buffer>& buffers,
           std::vector<ExecutionObserver*> observers = {}, InexactHardware* inexact = nullptr);

  std::unique_ptr<GroupSource> open(std::uint64_t group) override;
  [[nodiscard]] std::uint64_t saturations() const override { return workbench_.saturations; }

 private:
  class LiveThread;
  class LiveGroup;

  const std::vector<Buffer>& buffers_;
  std::vector<ExecutionObserver*> observers_;
  Workbench workbench_;
};

}  // namespace hdcsim
