// Tells which groups do the same work, at a small part of the cost of doing it. It executes only a
// kernel's steering slice, and goes round a loop only once or twice if it knows where the other
// trips lead.
#pragma once

#include <unordered_map>

#include "isa/analysis/steering_slice.hpp"
#include "isa/execution/executor.hpp"

namespace hdcsim {

struct Outline {
  /// Groups with the same signature make the same records, but for where their accesses start.
  std::uint64_t signature = 0;
  /// Instructions, with the program's addresses that they access on the first trips of each loop.
  std::vector<std::pair<const Instruction*, std::uint64_t>> accesses;
};

/// Folds a value into a hash.
constexpr std::uint64_t folded(std::uint64_t hash, std::uint64_t value) {
  hash = (hash + value + 1) * 0x9E3779B97F4A7C15;
  hash = (hash ^ hash >> 32) * 0xBF58476D1CE4E5B9;
  return hash ^ hash >> 29;
}

class Outliner {
 public:
  /// The launch must write nothing that it reads from `buffers`.
  Outliner(const LaunchSource& source, const std::vector<Buffer>& buffers, std::uint64_t limit);

  /// It lasts until the next call. Null if the group can be known only by running it: lanes or
  /// shared memory steer it, it faults, or it has more than `limit` instructions.
  const Outline* outline(std::uint64_t group);

 private:
  /// What the remaining trips of a loop came to.
  struct Trips {
    std::uint64_t signature = 0;
    std::uint32_t exit = 0;
    std::vector<std::uint64_t> outputs;
  };

  std::uint64_t follow(Thread& thread, std::uint32_t first, std::uint32_t last, bool placing);
  std::uint64_t finish_loop(Thread& thread, const Instruction& branch, const SliceStep::Loop& loop);

  const LaunchSource& source_;
  std::optional<std::vector<SliceStep>> steps_;
  AddressSpace memory_;  ///< with no shared memory, so that a load from there faults
  Workbench workbench_;
  std::uint64_t limit_;
  std::uint64_t followed_ = 0;                      ///< instructions of this group
  std::unordered_map<std::uint64_t, Trips> trips_;  ///< by a hash of the loop and its inputs
  std::vector<bool> repeated_;  ///< by a loop's branch: the thread is on its second trip
  Outline outline_;
};

}  // namespace hdcsim
