// Finds whether another machine could have produced other records. It follows the values that
// depend on timing (an atomic's result, the clock, a load that races with a write) through
// registers and memory, until one steers the program.
#pragma once

#include <string>
#include <unordered_map>

#include "isa/analysis/value_flow.hpp"
#include "isa/analysis/write_history.hpp"
#include "isa/execution/executor.hpp"

namespace hdcsim {

class TimingDependence final : public ExecutionObserver {
 public:
  explicit TimingDependence(const Program& program);

  void launch_started(const LaunchSource& source) override;
  void executed(const Thread& thread) override {
    if (watching_) follow(thread);
  }

  /// The first instruction that timing steered, as "file:line: text"; empty if there was none.
  [[nodiscard]] const std::string& found() const { return found_; }

 private:
  struct ThreadState {
    RegisterSet varying;
    std::uint64_t barriers = 0;
    std::uint64_t varying_vector_bits = 0;  ///< a shorter write leaves the rest of a register
  };
  struct Group {
    std::vector<ThreadState> threads;
    std::uint32_t running = 0;
    WriteHistory shared;
  };
  /// A recent scalar load, which a later write may turn out to race with.
  struct Poll {
    std::uint64_t address = 0;
    std::uint64_t memory = 0;  ///< the group whose shared memory it read, or none
    Phase phase;
    const Instruction* instruction = nullptr;
  };

  void follow(const Thread& thread);
  /// Whether the value that the instruction read depends on timing.
  bool follow_memory(const Record& record, const Phase& phase, Group& group, bool operands_vary);
  void note_poll(const Record& record, const Phase& phase, bool writes);
  void stop_at(const Instruction& instruction);

  std::vector<ValueFlow> flows_;
  bool watching_ = false;
  const Program* program_ = nullptr;
  std::uint64_t launches_ = 0;
  std::unordered_map<std::uint64_t, Group> groups_;
  WriteHistory global_;
  std::vector<Poll> polls_;
  std::string found_;
};

}  // namespace hdcsim
