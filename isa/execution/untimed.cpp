#include "isa/execution/untimed.hpp"

#include <deque>
#include <numeric>

namespace hdcsim {

std::uint64_t UntimedRunner::run(LaunchSource& source) {
  const std::uint64_t before = instructions_;
  for (std::uint64_t group = 0; group < source.launch.groups(); ++group) run_group(source, group);
  return instructions_ - before;
}

void UntimedRunner::run_group(LaunchSource& source, std::uint64_t group) {
  // A turn is bounded so that a thread polling for another's write lets that one run.
  constexpr int kTurn = 1000;
  constexpr std::uint64_t kProgressInterval = 1 << 18;
  const std::unique_ptr<GroupSource> threads = source.open(group);
  std::deque<std::uint32_t> runnable(source.launch.threads);
  std::iota(runnable.begin(), runnable.end(), 0);
  std::vector<StoppedThread> at_barrier;

  while (!runnable.empty()) {
    const std::uint32_t index = runnable.front();
    runnable.pop_front();
    ThreadSource& thread = threads->thread(index);
    bool stopped = false;
    for (int step = 0; step < kTurn && !stopped; ++step) {
      const Instruction& instruction = thread.peek();
      if (instructions_ >= limit_) {
        throw limit_fault(source, {group, index, &instruction}, limit_, "instructions");
      }
      thread.commit(instructions_++);
      if (instructions_ % kProgressInterval == 0 && progress_) progress_(group);
      if (instruction.control == Control::barrier)
        at_barrier.push_back({group, index, &instruction});
      stopped = instruction.control == Control::barrier || instruction.control == Control::halt;
    }
    if (!stopped) runnable.push_back(index);
    if (at_barrier.size() == source.launch.threads) {
      for (const StoppedThread& waiting : at_barrier) runnable.push_back(waiting.thread);
      at_barrier.clear();
    }
  }
  if (!at_barrier.empty()) throw deadlock_fault(source, at_barrier);
}

}  // namespace hdcsim
