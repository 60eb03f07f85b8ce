// A thread and its group, as the machine holds them.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "models/kernel/interfaces.hpp"
#include "models/machine/scoreboard.hpp"

namespace hdcsim {

class Core;
class SimdStage;
struct ResidentGroup;
struct Seat;

/// Where instructions of one timing class go.
struct Route {
  enum class Path : std::uint8_t {
    stream,    ///< straight through a SIMD stage
    scalar,    ///< ready after `latency`
    branch,    ///< the same, but the thread waits
    access,    ///< to the load/store unit
    multiply,  ///< to the tile unit
    unit,      ///< to any other unit
    retry,     ///< a further round of a compare-and-swap loop
    transfer,  ///< to the DMA engine
    stop,      ///< the thread leaves its slot
  };

  const Wait* gate = nullptr;
  ExecutionUnit* unit = nullptr;
  SimdStage* stage = nullptr;
  std::uint32_t latency = 1;
  Path path = Path::scalar;
  bool shared = false;     ///< it must wait for its turn among the cores
  bool is_access = false;  ///< it waits for the thread's last access too
  bool is_tile = false;
};

// What every instruction needs comes first, to share the host's cache lines.
struct alignas(64) HardwareThread {
  Wait wait;  ///< for the next instruction's operands, and anything else of its own
  const Wait* gate = nullptr;  ///< of that instruction's unit
  Seat* seat = nullptr;
  const Instruction* next = nullptr;
  const Route* route = nullptr;
  ThreadSource* source = nullptr;

  Cycle drained = 0;  ///< when all that it has issued is complete
  Cycle next_access = 0;
  const Record* record = nullptr;  ///< the last that it issued
  Scoreboard scoreboard;

  /// The rounds of the last record that remain, if it is a compare-and-swap loop.
  std::vector<SharedInterface::Cost> rounds;

  ResidentGroup* group = nullptr;
  Core* core = nullptr;
  std::uint32_t index = 0;
  bool started = false;
  Cycle turn_began = 0;  ///< in its slot

  std::uint64_t transfers_started = 0;
  std::uint64_t transfers_timed = 0;  ///< those whose end is known
  std::deque<Cycle> transfer_ends;    ///< of the latest of those
  std::optional<std::uint64_t> awaited_transfers;
};

struct ResidentGroup {
  std::uint64_t index = 0;
  std::unique_ptr<GroupSource> source;
  std::vector<HardwareThread> threads;
  std::vector<std::uint32_t> running_on;  ///< by core of the cluster: threads that have not halted
  std::uint32_t running = 0;
  std::vector<HardwareThread*> at_barrier;
  Cycle drained = 0;
};

/// What a core tells its cluster.
class GroupInterface : public virtual sc_core::sc_interface {
 public:
  /// The thread may be destroyed before this returns.
  virtual void halted(HardwareThread& thread) = 0;
};

class BarrierInterface : public virtual sc_core::sc_interface {
 public:
  virtual void arrive(HardwareThread& thread, Cycle cycle) = 0;
};

}  // namespace hdcsim
