#include "isa/record.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace hdcsim {

const Access* Record::written() const {
  const MemoryUse use = instruction->memory;
  if (use == MemoryUse::transfer) return &destination;
  return use == MemoryUse::store || use == MemoryUse::atomic ? &access : nullptr;
}

std::uint64_t Record::operations() const {
  const WorkCount work = instruction->operation->traits.work;
  if (work == WorkCount::products) return std::uint64_t{2} * tile.m * tile.n * tile.k;
  if (work == WorkCount::each_result) return std::uint64_t{elements} * results;
  if (work == WorkCount::elements) return elements;
  return work == WorkCount::one ? 1 : 0;
}

ProgramFault deadlock_fault(const LaunchSource& source, std::vector<StoppedThread> waiting) {
  constexpr std::size_t kListed = 8;
  std::ranges::sort(waiting, {}, &StoppedThread::thread);
  std::string text =
      fmt::format("deadlock: {} of {} threads wait at a barrier, and the others have halted",
                  waiting.size(), source.launch.threads);
  for (std::size_t i = 0; i < std::min(waiting.size(), kListed); ++i) {
    text += fmt::format("\n  {} waits at {}",
                        describe_thread(source.launch, waiting[i].group, waiting[i].thread),
                        source.program.source_of(*waiting[i].at));
  }
  if (waiting.size() > kListed) text += fmt::format("\n  and {} more", waiting.size() - kListed);
  return ProgramFault{text};
}

ProgramFault limit_fault(const LaunchSource& source, const StoppedThread& running,
                         std::uint64_t limit, std::string_view unit) {
  return ProgramFault{
      fmt::format("reached the cycle limit after {} {}; raise it with --max-cycles\n  {} is at {}",
                  limit, unit, describe_thread(source.launch, running.group, running.thread),
                  source.program.source_of(*running.at))};
}

}  // namespace hdcsim
