// Which instructions write to a place in memory.
#pragma once

#include <optional>
#include <vector>

#include "isa/execution/executor.hpp"
#include "workloads/job/check.hpp"

namespace hdcsim {

/// Whether a store, an atomic or a transfer wrote any of `bytes` from a physical address.
bool writes_to(const Record& record, Space space, std::uint64_t address, std::uint64_t bytes);

/// Follows the writes to the first wrong element of each mismatch.
class LastWriters : public ExecutionObserver {
 public:
  LastWriters(Job& job, const std::vector<Mismatch>& mismatches);

  void executed(const Thread& thread) override;
  [[nodiscard]] const std::optional<Writer>& writer(std::size_t mismatch) const {
    return elements_[mismatch].writer;
  }

 private:
  struct Element {
    std::uint64_t address;
    std::uint64_t bytes;
    std::optional<Writer> writer;
  };

  const Program& program_;
  std::vector<Element> elements_;
};

}  // namespace hdcsim
