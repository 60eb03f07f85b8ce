// A cluster: its cores and what they share, and the groups that it is running.
#pragma once

#include <list>
#include <memory>
#include <vector>

#include "models/machine/core.hpp"
#include "models/machine/group_sampler.hpp"
#include "models/memory/global_port.hpp"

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

  Cluster(const sc_core::sc_module_name& name, const Context& context);

  void begin_launch(GroupQueue& queue);
  /// Starts the next group in cycle `start`, if there is one and it fits.
  bool take_group(Cycle start);
  /// Throws ProgramFault if a group is stuck.
  void check_finished() const;
  void end_launch(Cycle end);

  void ended(HardwareThread& thread) override;

 private:
  void warn_cores();
  [[nodiscard]] std::uint64_t spill_address(std::uint64_t place, std::uint32_t thread) const;

  const Context context_;
  GlobalPort global_;
  Units units_;
  std::vector<std::unique_ptr<Core>> cores_;

  GroupQueue* queue_ = nullptr;
  std::uint64_t capacity_ = 0;  ///< in groups of this launch
  std::size_t next_core_ = 0;
  std::list<ResidentGroup> groups_;
};

}  // namespace hdcsim
