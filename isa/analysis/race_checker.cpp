#include "isa/analysis/race_checker.hpp"

#include <optional>

#include <fmt/core.h>

namespace hdcsim {
namespace {

/// A vector clock counts a thread's releases, and under one more thread number, a group's barriers.
constexpr std::uint64_t clock_of(std::uint64_t group, std::uint32_t thread = Launch::kMaxThreads) {
  return group << 13 | thread;
}
static_assert(Launch::kMaxThreads < 1 << 13);

}  // namespace

// Everything in an earlier launch happened before everything in this one.
void RaceChecker::launch_started(const LaunchSource& source) {
  source_ = &source;
  stamps_.assign(1, {});
  global_ = {};
  groups_.clear();
}

void RaceChecker::executed(const Thread& thread) {
  const MemoryUse use = thread.record.instruction->memory;
  const Control control = thread.record.instruction->control;
  if (use == MemoryUse::load || use == MemoryUse::store) {
    const Actor actor = actor_of(thread);
    touch(actor, thread.record.access, use, stamp(actor));
  }
  if (use == MemoryUse::atomic) atomic(actor_of(thread));
  if (use == MemoryUse::transfer) start_transfer(actor_of(thread));
  if (control == Control::wait) wait_for_transfers(actor_of(thread));
  if (control == Control::barrier) arrive_at_barrier(actor_of(thread));
  if (control == Control::halt && ++actor_of(thread).group.halted == thread.launch.threads)
    groups_.erase(thread.group);
}

RaceChecker::Actor RaceChecker::actor_of(const Thread& thread) {
  GroupState& group = groups_[thread.group];
  group.threads.resize(thread.launch.threads);
  return {thread, group, group.threads[thread.index]};
}

RaceChecker::Memory& RaceChecker::memory_of(const Actor& actor, Space space) {
  return space == Space::shared ? actor.group.shared : global_;
}

std::uint32_t RaceChecker::new_stamp(const Actor& actor, bool in_flight) {
  if (stamps_.size() == UINT32_MAX) throw InputError("this launch is too long to check for races");
  stamps_.push_back({actor.thread.record.instruction, actor.thread.group, actor.thread.index,
                     in_flight, actor.group.barriers, actor.state.releases});
  return static_cast<std::uint32_t>(stamps_.size() - 1);
}

// A loop uses one stamp for each of its instructions until the thread next synchronises.
std::uint32_t RaceChecker::stamp(const Actor& actor) {
  std::uint32_t& latest = actor.state.stamps[actor.thread.record.instruction->index];
  if (latest == 0 || stamps_[latest].barriers != actor.group.barriers ||
      stamps_[latest].releases != actor.state.releases) {
    latest = new_stamp(actor, false);
  }
  return latest;
}

bool RaceChecker::happened_before(std::uint32_t earlier, const Actor& actor) const {
  if (earlier == 0) return true;
  const Stamp& made = stamps_[earlier];
  if (made.in_flight) return false;
  if (made.group == actor.thread.group &&
      (made.thread == actor.thread.index || made.barriers < actor.group.barriers)) {
    return true;
  }
  const auto covers = [&](const VectorClock& clock) {
    return clock.at(clock_of(made.group, made.thread)) > made.releases ||
           clock.at(clock_of(made.group)) > made.barriers;
  };
  return covers(actor.state.acquired) || covers(actor.group.acquired);
}

void RaceChecker::arrive_at_barrier(const Actor& actor) {
  GroupState& group = actor.group;
  if (++group.waiting < group.threads.size()) return;
  group.waiting = 0;
  ++group.barriers;
  for (ThreadState& state : group.threads) group.acquired.join(std::exchange(state.acquired, {}));
}

void RaceChecker::atomic(const Actor& actor) {
  const Access& access = actor.thread.record.access;
  const Instruction& instruction = *actor.thread.record.instruction;
  if (!instruction.operation->traits.orders)
    return touch(actor, access, MemoryUse::atomic, stamp(actor));

  auto& released = memory_of(actor, access.space).released;
  // A thread that drops the old value cannot have waited for it.
  if (instruction.writes.size() > 0) {
    for (std::uint64_t i = 0; i < access.pieces(); ++i)
      actor.state.acquired.join(released[access.piece(i)]);
  }
  touch(actor, access, MemoryUse::atomic, stamp(actor));
  ++actor.state.releases;
  for (std::uint64_t i = 0; i < access.pieces(); ++i) {
    VectorClock& clock = released[access.piece(i)];
    clock.join(actor.state.acquired);
    clock.join(actor.group.acquired);
    clock.raise(clock_of(actor.thread.group, actor.thread.index), actor.state.releases);
    clock.raise(clock_of(actor.thread.group), actor.group.barriers);
  }
}

void RaceChecker::start_transfer(const Actor& actor) {
  const std::uint32_t transfer = actor.state.transfers.emplace_back(new_stamp(actor, true));
  touch(actor, actor.thread.record.access, MemoryUse::load, transfer);
  touch(actor, actor.thread.record.destination, MemoryUse::store, transfer);
}

void RaceChecker::wait_for_transfers(const Actor& actor) {
  std::deque<std::uint32_t>& transfers = actor.state.transfers;
  for (; transfers.size() > actor.thread.record.results; transfers.pop_front()) {
    Stamp& transfer = stamps_[transfers.front()];
    transfer.in_flight = false;
    transfer.barriers = actor.group.barriers;
    transfer.releases = actor.state.releases;
  }
}

void RaceChecker::touch(const Actor& actor, const Access& access, MemoryUse use,
                        std::uint32_t stamp) {
  ShadowMemory& shadow = memory_of(actor, access.space).shadow;
  // Neighbours nearly always have the same history, and then the same verdict.
  std::optional<History> before;
  History after;
  const auto visit = [&](History& history, std::uint64_t address) {
    if (history != before) {
      // The rows of one transfer may overlap.
      if (history.write != stamp || use != MemoryUse::store)
        check(actor, history, use, access.space, address);
      before = after = history;
      if (use == MemoryUse::store) {
        after = {stamp};
      } else {
        remember(actor, use == MemoryUse::load ? after.reads : after.atomics, stamp);
      }
    }
    history = after;
  };
  for (std::uint64_t i = 0; i < access.pieces(); ++i)
    shadow.for_each(access.piece(i), access.bytes, visit);
}

void RaceChecker::check(const Actor& actor, const History& history, MemoryUse use, Space space,
                        std::uint64_t address) const {
  const Thread& thread = actor.thread;
  const Stamp now{thread.record.instruction, thread.group, thread.index};
  if (space == Space::shared && use != MemoryUse::store && history.write == 0) {
    throw ProgramFault(fmt::format("read of unwritten memory at {}\n  {}",
                                   describe(thread, space, address), describe(now, use)));
  }
  const auto require_order = [&](std::uint32_t earlier, MemoryUse earlier_use) {
    if (happened_before(earlier, actor)) return;
    throw ProgramFault(
        fmt::format("data race at {}: {}\n  {}\n  {}", describe(thread, space, address),
                    stamps_[earlier].in_flight ? "no dma.wait has covered the first of these"
                                               : "no barrier or atomic orders these",
                    describe(stamps_[earlier], earlier_use), describe(now, use)));
  };
  require_order(history.write, MemoryUse::store);
  for (std::size_t i = 0; i < history.reads.size(); ++i) {
    if (use != MemoryUse::load) require_order(history.reads[i], MemoryUse::load);
    if (use != MemoryUse::atomic) require_order(history.atomics[i], MemoryUse::atomic);
  }
}

// Of three unordered accesses it keeps the two that lie furthest apart: in different groups, or
// else in different threads. Whatever barriers order after those, they order after the third.
void RaceChecker::remember(const Actor& actor, std::array<std::uint32_t, 2>& kept,
                           std::uint32_t stamp) const {
  for (std::uint32_t& earlier : kept) {
    if (earlier == stamp || happened_before(earlier, actor)) earlier = 0;
  }
  if (kept[0] == 0) std::swap(kept[0], kept[1]);
  if (kept[1] != 0) {
    const Stamp& made = stamps_[stamp];
    const auto same_thread = [&](std::uint32_t other) {
      return stamps_[other].group == made.group && stamps_[other].thread == made.thread;
    };
    if (stamps_[kept[0]].group != stamps_[kept[1]].group) return;
    if (same_thread(kept[0]) || stamps_[kept[1]].in_flight) std::swap(kept[0], kept[1]);
    if (same_thread(kept[1]) && !made.in_flight) return;  // its own transfer outlasts it
  }
  kept[1] = stamp;
}

std::string RaceChecker::describe(const Stamp& stamp, MemoryUse use) const {
  const std::string_view changes = use == MemoryUse::atomic ? "updates" : "writes";
  return fmt::format("{} {} it at {}", describe_thread(source_->launch, stamp.group, stamp.thread),
                     use == MemoryUse::load ? "reads" : changes,
                     source_->program.source_of(*stamp.instruction));
}

std::string RaceChecker::describe(const Thread& thread, Space space, std::uint64_t address) const {
  const std::vector<std::string>& names = source_->program.buffers;
  for (std::size_t i = 0; i < names.size() && space == Space::global; ++i) {
    const auto& buffer = thread.memory.window(segment_address(kFirstBufferSegment + i));
    if (address - buffer.physical < buffer.size)
      return fmt::format("offset {} of buffer '{}'", address - buffer.physical, names[i]);
  }
  return fmt::format("offset {} of {} memory", address,
                     space == Space::shared ? "shared" : "global");
}

}  // namespace hdcsim
