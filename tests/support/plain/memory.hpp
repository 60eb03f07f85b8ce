// Shared and global memory in the plain model. A line has one sector, and behind the caches
// everything takes kPlainMemoryLatency.
#pragma once

#include <set>

#include "isa/record.hpp"
#include "models/kernel/architecture.hpp"
#include "tests/support/plain/tasks.hpp"

namespace hdcsim::test {

inline constexpr Count kPlainMemoryLatency = 23;

class PlainMemory {
 public:
  PlainMemory(const Architecture& architecture, Tasks& tasks)
      : architecture_(architecture), tasks_(tasks) {}

  // `kind` is "load", "store" or "atomic".
  [[nodiscard]] Count passes(const Access& access, const std::string& kind) const;
  const Task* take_passes(Count passes) { return tasks_.start({tasks_.use("banks", 1, passes)}); }
  const Task* global(const Access& access, const std::string& kind);

 private:
  struct Request {
    Count line = 0;
    std::string kind;
    std::set<Count> bytes;
    std::multiset<Count> lanes;  ///< their addresses
  };
  struct Line {
    Count number = 0;
    const Task* arrives = nullptr;
    bool dirty = false;
  };
  /// The most recently used comes first.
  using Set = std::list<Line>;

  [[nodiscard]] Count get(const std::string& key) const { return architecture_.integer(key); }
  Set& set_of(const std::string& cache, Count line);
  /// Brings the line to the front, and says whether it was there.
  static bool promote(Set& set, Count line);
  const Task* first_level(const Request& request, const Task* asked);
  const Task* interconnect(const Request& request, const Task* asked);
  const Task* last_level(const Request& request, const Task* asked);
  const Task* atomics(const Request& request, const Task* at_hand);

  const Architecture& architecture_;
  Tasks& tasks_;
  std::map<std::pair<std::string, Count>, Set> sets_;
  std::vector<const Task*> fetches_;
  std::map<Count, const Task*> word_free_;
};

}  // namespace hdcsim::test
