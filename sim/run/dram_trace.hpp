// Writes the bursts that a machine asks of its DRAM, for a DRAM simulator to read.
#pragma once

#include <map>

#include "base/atomic_file.hpp"
#include "models/kernel/architecture.hpp"
#include "models/kernel/observer.hpp"
#include "traces/memory_trace.hpp"

namespace hdcsim {

/// The machine's cycles in one clock of its DRAM.
double cycles_a_dram_clock(const Architecture& architecture);

class DramTraceWriter : public MachineObserver {
 public:
  /// Throws InputError if the machine has no DRAM.
  DramTraceWriter(const std::filesystem::path& path, Dialect dialect,
                  const Architecture& architecture);

  void issued(const IssueEvent& /*event*/) override {}
  void dram_requested(const DramEvent& event) override;
  /// There is no file before this.
  void finish();

 private:
  void write_earliest();

  AtomicFile file_;
  Dialect dialect_;
  double cycles_a_clock_;
  std::multimap<Cycle, MemoryRequest> waiting_;
  Cycle latest_ = 0;
};

}  // namespace hdcsim
