// A thread and its group, as the machine holds them.
#pragma once

#include <memory>
#include <vector>

#include "models/kernel/unit.hpp"

namespace hdcsim {

class Core;
struct ResidentGroup;
struct Seat;

struct HardwareThread final : ThreadState {
  void wake(const Wait& until) override;
  void begin_work() override { ++unfinished; }
  void end_work(Cycle end) override;

  const Instruction* next = nullptr;
  const Route* route = nullptr;  ///< of that instruction
  Wait wait;                     ///< for its operands, and anything else of the thread's own
  ThreadSource* source = nullptr;
  Seat* seat = nullptr;
  const Record* record = nullptr;  ///< the last that it issued
  Cycle drained = 0;               ///< when all that it has issued is complete

  bool started = false;
  bool halted = false;
  std::uint32_t index = 0;
  std::uint64_t unfinished = 0;     ///< pieces of work whose end is not yet known
  std::uint64_t spill_address = 0;  ///< of its own part of global memory
  Cycle turn_began = 0;             ///< in its slot
  ResidentGroup* group = nullptr;
  Core* core = nullptr;
};

struct ResidentGroup {
  std::unique_ptr<GroupSource> source;
  std::vector<HardwareThread> threads;
  std::vector<std::uint32_t> running_on;  ///< by core of the cluster: threads that have not ended
  std::uint32_t running = 0;
  std::uint64_t place = 0;  ///< among the cluster's resident groups
  Cycle drained = 0;
};

/// What a core tells its cluster.
class GroupInterface : public virtual sc_core::sc_interface {
 public:
  /// The thread may be destroyed before this returns.
  virtual void ended(HardwareThread& thread) = 0;
};

}  // namespace hdcsim
