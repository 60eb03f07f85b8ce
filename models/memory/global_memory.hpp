// All that lies behind the clusters' ports: caches and DRAM, or one flat memory.
#pragma once

#include <memory>
#include <vector>

#include "models/memory/dram.hpp"
#include "models/memory/external_memory.hpp"
#include "models/memory/flat_memory.hpp"
#include "models/memory/interconnect.hpp"
#include "models/memory/l1_cache.hpp"
#include "models/memory/last_level_cache.hpp"

namespace hdcsim {

/// Of all the blocks in this folder.
std::vector<Declarations> memory_declarations();

class GlobalMemory : public sc_core::sc_module {
 public:
  GlobalMemory(const sc_core::sc_module_name& name, const Context& context);

  /// The first level that a cluster's requests meet.
  MemoryLevel& entrance(std::size_t cluster) { return *entrances_[cluster]; }
  /// Empties the L1 caches, which have not seen other clusters' writes.
  void begin_launch();
  /// When the fetches and write-backs that no instruction waits for are over too.
  Cycle drain();

 private:
  std::unique_ptr<FlatMemory> flat_;
  std::unique_ptr<Dram> dram_;
  std::unique_ptr<LastLevelCache> last_level_;
  std::vector<std::unique_ptr<Interconnect>> links_;
  std::vector<std::unique_ptr<L1Cache>> l1_;
  std::vector<MemoryLevel*> entrances_;
  std::unique_ptr<ExternalPort> external_;
  std::unique_ptr<WriteWatch> write_watch_;
  MemoryLevel* common_ = nullptr;  ///< the first level that all clusters share
};

}  // namespace hdcsim
