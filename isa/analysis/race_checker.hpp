// Finds conflicting accesses that nothing orders, and reads of shared memory that nobody wrote.
// docs/assembly.md has the memory model that it holds a program to.
#pragma once

#include <deque>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "isa/analysis/shadow_memory.hpp"
#include "isa/execution/executor.hpp"

namespace hdcsim {

/// Throws ProgramFault at the first finding.
class RaceChecker : public ExecutionObserver {
 public:
  void launch_started(const LaunchSource& source) override;
  void executed(const Thread& thread) override;

  /// The work that the latest launch has taken, beyond a fixed amount for each byte accessed.
  [[nodiscard]] std::uint64_t steps() const { return steps_ + clocks_.steps(); }

 private:
  using Clock = VectorClocks::Clock;

  /// Who made an access, and when. A DMA transfer counts as made at the wait that covers it.
  struct Stamp {
    const Instruction* instruction = nullptr;
    std::uint64_t group = 0;
    std::uint32_t thread = 0;
    bool in_flight = false;
    std::uint64_t barriers = 0;  ///< that its thread had passed
    std::uint64_t releases = 0;  ///< that it had made

    /// If it is no write.
    [[nodiscard]] MemoryUse use() const {
      return instruction->memory == MemoryUse::atomic ? MemoryUse::atomic : MemoryUse::load;
    }
  };

  struct Memory {
    ShadowMemory shadow;
    std::unordered_map<std::uint64_t, Clock> released;  ///< by an atomic's address
  };

  struct ThreadState {
    std::uint64_t releases = 0;
    Clock acquired;
    std::unordered_map<std::uint32_t, std::uint32_t> stamps;  ///< the latest, by instruction
    std::deque<std::uint32_t> transfers;
  };

  struct GroupState {
    std::vector<ThreadState> threads;
    Memory shared;
    Clock acquired;  ///< by any of its threads, before the last barrier
    std::uint64_t barriers = 0;
    std::uint32_t waiting = 0;
    std::uint32_t halted = 0;
  };

  /// The thread whose instruction is being checked.
  struct Actor {
    const Thread& thread;
    GroupState& group;
    ThreadState& state;
  };

  Actor actor_of(const Thread& thread);
  Memory& memory_of(const Actor& actor, Space space);
  std::uint32_t stamp(const Actor& actor);
  std::uint32_t new_stamp(const Actor& actor, bool in_flight);
  /// A clock counts a thread's releases, and under one more number, its group's barriers.
  [[nodiscard]] std::uint64_t number_of(std::uint64_t group, std::uint32_t thread) const {
    return group * (source_->launch.threads + 1) + thread;
  }
  [[nodiscard]] std::uint64_t number_of(std::uint64_t group) const {
    return number_of(group, source_->launch.threads);
  }
  Clock knowledge(const Actor& actor);
  [[nodiscard]] std::uint64_t heard_from(std::uint64_t number, const Actor& actor) const;
  [[nodiscard]] bool after_barrier(const Stamp& made, const Actor& actor) const;
  [[nodiscard]] bool happened_before(std::uint32_t earlier, const Actor& actor) const;

  void arrive_at_barrier(const Actor& actor);
  void atomic(const Actor& actor);
  void start_transfer(const Actor& actor);
  void wait_for_transfers(const Actor& actor);

  void touch(const Actor& actor, const Access& access, MemoryUse use, std::uint32_t stamp);
  void check(const Actor& actor, const History& history, MemoryUse use, std::uint32_t stamp,
             Space space, std::uint64_t address);
  std::uint32_t unordered_among(const History& history, const Actor& actor, MemoryUse use);
  void remember(const Actor& actor, History& history, std::uint32_t stamp);
  void thin_out(History& history);
  [[nodiscard]] std::string describe(const Stamp& stamp, MemoryUse use) const;
  [[nodiscard]] std::string describe(const Thread& thread, Space space,
                                     std::uint64_t address) const;

  const LaunchSource* source_ = nullptr;
  std::vector<Stamp> stamps_;
  Memory global_;
  std::unordered_map<std::uint64_t, GroupState> groups_;  ///< those that are running
  std::unordered_set<std::uint64_t> releasing_groups_;
  VectorClocks clocks_;
  std::uint64_t steps_ = 0;
};

}  // namespace hdcsim
