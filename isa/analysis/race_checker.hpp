// Finds conflicting accesses that nothing orders, and reads of shared memory that nobody wrote.
// docs/assembly.md has the memory model that it holds a program to.
#pragma once

#include <deque>
#include <string>
#include <unordered_map>

#include "isa/analysis/shadow_memory.hpp"
#include "isa/analysis/vector_clock.hpp"
#include "isa/execution/executor.hpp"

namespace hdcsim {

/// Throws ProgramFault at the first finding.
class RaceChecker : public ExecutionObserver {
 public:
  void launch_started(const LaunchSource& source) override;
  void executed(const Thread& thread) override;

 private:
  /// Who made an access, and when. A DMA transfer counts as made at the wait that covers it.
  struct Stamp {
    const Instruction* instruction = nullptr;
    std::uint64_t group = 0;
    std::uint32_t thread = 0;
    bool in_flight = false;
    std::uint64_t barriers = 0;  ///< that its thread had passed
    std::uint64_t releases = 0;  ///< that it had made
  };

  struct Memory {
    ShadowMemory shadow;
    std::unordered_map<std::uint64_t, VectorClock> released;  ///< by an atomic's address
  };

  struct ThreadState {
    std::uint64_t releases = 0;
    VectorClock acquired;
    std::unordered_map<std::uint32_t, std::uint32_t> stamps;  ///< the latest, by instruction
    std::deque<std::uint32_t> transfers;
  };

  struct GroupState {
    std::vector<ThreadState> threads;
    Memory shared;
    VectorClock acquired;  ///< by any of its threads, before the last barrier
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
  [[nodiscard]] bool happened_before(std::uint32_t earlier, const Actor& actor) const;

  static void arrive_at_barrier(const Actor& actor);
  void atomic(const Actor& actor);
  void start_transfer(const Actor& actor);
  void wait_for_transfers(const Actor& actor);

  void touch(const Actor& actor, const Access& access, MemoryUse use, std::uint32_t stamp);
  void check(const Actor& actor, const History& history, MemoryUse use, Space space,
             std::uint64_t address) const;
  void remember(const Actor& actor, std::array<std::uint32_t, 2>& kept, std::uint32_t stamp) const;
  [[nodiscard]] std::string describe(const Stamp& stamp, MemoryUse use) const;
  [[nodiscard]] std::string describe(const Thread& thread, Space space,
                                     std::uint64_t address) const;

  const LaunchSource* source_ = nullptr;
  std::vector<Stamp> stamps_;
  Memory global_;
  std::unordered_map<std::uint64_t, GroupState> groups_;  ///< those that are running
};

}  // namespace hdcsim
