// A cluster's barrier unit. It counts arrivals one at a time.
#pragma once

#include <map>
#include <vector>

#include "models/kernel/unit.hpp"

namespace hdcsim {

class Barrier : public Unit {
 public:
  Barrier(const sc_core::sc_module_name& name, const Context& context);

  void add_routes(Routes& routes) override;
  void begin_launch(const LaunchSource& source) override { group_size_ = source.launch.threads; }

 private:
  void arrive(ThreadState& thread, Cycle cycle);

  Cause cause_ = cause_named("barrier");
  Cycle interval_;
  Cycle latency_;
  Cycle free_ = 0;
  std::uint32_t group_size_ = 0;
  std::map<std::uint64_t, std::vector<ThreadState*>> waiting_;  ///< by group
  std::uint64_t& releases_;
};

}  // namespace hdcsim
