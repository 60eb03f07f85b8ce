// A cluster: its cores and what they share, and the groups that it is running.
#pragma once

#include <list>
#include <memory>
#include <vector>

#include "models/machine/barrier.hpp"
#include "models/machine/group_sampler.hpp"
#include "models/memory/global_port.hpp"
#include "models/units/dma/dma_engine.hpp"
#include "models/units/shared_memory/shared_memory.hpp"

namespace hdcsim {

/// The groups of a launch, which clusters take in order.
struct GroupQueue {
  LaunchSource& source;
  std::uint64_t taken = 0;
  std::uint64_t finished = 0;
  Cycle end = 0;  ///< when the last of the finished ones had drained

  GroupSampler* sampler = nullptr;  ///< if groups may be left out

  [[nodiscard]] bool empty() const { return taken == source.launch.groups(); }
};

class Cluster : public sc_core::sc_module, public GroupInterface {
 public:
  sc_core::sc_port<MemoryLevel> memory{"memory"};

  Cluster(const sc_core::sc_module_name& name, const Context& context, std::uint32_t number);
  ~Cluster() override;

  void begin_launch(GroupQueue& queue);
  /// Starts the next group in cycle `start`, if there is one and it fits.
  bool take_group(Cycle start);
  /// Throws ProgramFault if a group is stuck.
  void check_finished() const;
  void end_launch(Cycle end);

  void halted(HardwareThread& thread) override;

 private:
  struct CoreWithUnits;

  void warn_cores();

  const Context context_;
  SharedMemory shared_;
  GlobalPort global_;
  Barrier barrier_;
  DmaEngine dma_;
  std::unique_ptr<TileUnit> shared_tile_;
  std::vector<std::unique_ptr<CoreWithUnits>> cores_;

  GroupQueue* queue_ = nullptr;
  std::uint64_t capacity_ = 0;  ///< in groups of this launch
  std::size_t next_core_ = 0;
  std::list<ResidentGroup> groups_;
};

}  // namespace hdcsim
