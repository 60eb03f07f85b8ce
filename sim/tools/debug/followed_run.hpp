// A timed run in which every thread can be looked at, before and after each of its instructions.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "sim/run/run.hpp"
#include "sim/tools/debug/register_names.hpp"
#include "sim/tools/debug/thread_state.hpp"

namespace hdcsim::debug {

struct ThreadId {
  std::uint64_t group = 0;
  std::uint32_t index = 0;

  auto operator<=>(const ThreadId&) const = default;
  /// "GROUP.THREAD".
  [[nodiscard]] std::string text() const {
    return std::to_string(group) + "." + std::to_string(index);
  }
};

struct Issue {
  const Instruction* instruction = nullptr;
  Cycle cycle = 0;
  Cycle done = 0;
};

/// A thread that the machine holds, and what it has done so far.
struct FollowedThread {
  ThreadId id;
  const Instruction* next = nullptr;  ///< null once it has halted
  const Thread* state = nullptr;      ///< null before its first instruction
  std::uint64_t executed = 0;
  std::uint64_t barriers = 0;  ///< that it has arrived at
  Issue last;
  std::map<RegisterId, Issue> producers;  ///< the last write to each register, by its id
};

class FollowedRun : ExecutionObserver, MachineObserver {
 public:
  class Listener {
   public:
    virtual ~Listener() = default;
    /// The thread's next instruction is about to issue.
    virtual void before(const FollowedThread& thread) = 0;
    /// It has issued, and its results are in place. The thread's history does not have it yet.
    virtual void issuing(const FollowedThread& thread, const IssueEvent& event) = 0;
    /// Now it has.
    virtual void after(const FollowedThread& thread, const Record& record) = 0;
    virtual void group_ended(std::uint64_t group) = 0;
    /// The threads are still there. `culprit` is null for a deadlock or the cycle limit.
    virtual void faulted(const ProgramFault& fault, const FollowedThread* culprit) = 0;
  };

  FollowedRun(Job& job, const Architecture& architecture, Listener& listener);

  RunResult run(std::optional<std::uint64_t> max_cycles);

  [[nodiscard]] const Job& job() const { return job_; }
  [[nodiscard]] Cycle cycle() const { return cycle_; }
  [[nodiscard]] std::uint64_t physical_address(std::size_t buffer) const {
    return physical_addresses(job_.memory()).at(buffer);
  }
  [[nodiscard]] const std::map<ThreadId, FollowedThread>& threads() const { return threads_; }

  // These are for use during a launch.
  [[nodiscard]] const LaunchSource& launch() const { return *launch_; }
  [[nodiscard]] const RegisterNames& names() const;
  [[nodiscard]] const Thread& state_of(const FollowedThread& thread) const;
  [[nodiscard]] std::span<const std::byte> shared_memory_of(std::uint64_t group) const;
  [[nodiscard]] bool waits_at_barrier(const FollowedThread& thread) const;
  /// The first of the cycles just before `cycle` in all of which the core used every issue slot.
  [[nodiscard]] Cycle full_since(std::uint32_t core, Cycle cycle) const;

 private:
  class InterposedThread;
  class InterposedGroup;
  class InterposedLaunch;

  struct IssueSlots {
    Cycle cycle = 0;  ///< the latest with an issue
    std::int64_t used = 0;
    Cycle full_since = 0;  ///< as that cycle began
  };

  Statistics run_launch(Machine& machine, LaunchSource& source);
  void executed(const Thread& thread) override;
  void issued(const IssueEvent& event) override;

  Job& job_;
  const Architecture& architecture_;
  Listener& listener_;
  std::int64_t issue_width_;
  std::vector<IssueSlots> slots_;  ///< by core

  const LaunchSource* launch_ = nullptr;
  std::map<ThreadId, FollowedThread> threads_;
  FollowedThread* committing_ = nullptr;
  Cycle cycle_ = 0;
  // Made when first wanted in a launch.
  mutable std::optional<RegisterNames> names_;
  mutable std::unique_ptr<UnstartedThread> unstarted_;
};

}  // namespace hdcsim::debug
