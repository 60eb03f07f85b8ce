// Memory that someone else models, in the place of the machine's DRAM or ideal memory.
#pragma once

#include <algorithm>
#include <optional>

#include "models/kernel/interfaces.hpp"

namespace hdcsim {

class ExternalMemory {
 public:
  virtual ~ExternalMemory() = default;

  /// Returns the cycle in which the request is complete, or nothing if the line is not here.
  virtual std::optional<Cycle> transfer(const LineRequest& request, Cycle start) = 0;
  /// These sectors have changed in the last-level cache, which may never write them back.
  virtual void written_in_cache(const LineRequest& request) = 0;
};

/// Sends requests outside. What is not there, such as shared memory's overflow, stays in `own`.
class ExternalPort : public MemoryLevel {
 public:
  ExternalPort(ExternalMemory& outside, MemoryLevel& own) : outside_(outside), own_(own) {}

  Cycle transfer(const LineRequest& request, Cycle start) override {
    const std::optional<Cycle> done = outside_.transfer(request, start);
    if (!done) return own_.transfer(request, start);
    drained_ = std::max(drained_, *done);
    return *done;
  }
  [[nodiscard]] Cycle drained() const { return drained_; }

 private:
  ExternalMemory& outside_;
  MemoryLevel& own_;
  Cycle drained_ = 0;
};

/// Stands before the last-level cache, and tells the outside what is written there.
class WriteWatch : public MemoryLevel {
 public:
  WriteWatch(ExternalMemory& outside, MemoryLevel& cache) : outside_(outside), cache_(cache) {}

  Cycle transfer(const LineRequest& request, Cycle start) override {
    if (request.kind != AccessKind::load) outside_.written_in_cache(request);
    return cache_.transfer(request, start);
  }

 private:
  ExternalMemory& outside_;
  MemoryLevel& cache_;
};

}  // namespace hdcsim
