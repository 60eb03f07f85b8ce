#include "isa/analysis/race_checker.hpp"

#include <optional>
#include <tuple>

#include <fmt/core.h>

namespace hdcsim {

// Everything in an earlier launch happened before everything in this one.
void RaceChecker::launch_started(const LaunchSource& source) {
  source_ = &source;
  stamps_.assign(1, {});
  global_ = {};
  groups_.clear();
  releasing_groups_.clear();
  clocks_ = VectorClocks(number_of(source.launch.groups() - 1));
  steps_ = 0;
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

// With all that the thread itself has done up to its next release.
RaceChecker::Clock RaceChecker::knowledge(const Actor& actor) {
  const Thread& thread = actor.thread;
  Clock known = clocks_.joined(actor.state.acquired, actor.group.acquired);
  known = clocks_.raised(known, number_of(thread.group), actor.group.barriers);
  return clocks_.raised(known, number_of(thread.group, thread.index), actor.state.releases + 1);
}

std::uint64_t RaceChecker::heard_from(std::uint64_t number, const Actor& actor) const {
  return std::max(clocks_.at(actor.state.acquired, number),
                  clocks_.at(actor.group.acquired, number));
}

// Whether the actor comes after a barrier that followed the access.
bool RaceChecker::after_barrier(const Stamp& made, const Actor& actor) const {
  return made.barriers < (made.group == actor.thread.group
                              ? actor.group.barriers
                              : heard_from(number_of(made.group), actor));
}

bool RaceChecker::happened_before(std::uint32_t earlier, const Actor& actor) const {
  if (earlier == 0) return true;
  const Stamp& made = stamps_[earlier];
  if (made.in_flight) return false;
  return (made.group == actor.thread.group && made.thread == actor.thread.index) ||
         after_barrier(made, actor) ||
         made.releases < heard_from(number_of(made.group, made.thread), actor);
}

void RaceChecker::arrive_at_barrier(const Actor& actor) {
  GroupState& group = actor.group;
  if (++group.waiting < group.threads.size()) return;
  group.waiting = 0;
  ++group.barriers;
  for (ThreadState& state : group.threads)
    group.acquired = clocks_.joined(std::exchange(state.acquired, {}), group.acquired);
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
      actor.state.acquired = clocks_.joined(released[access.piece(i)], actor.state.acquired);
  }
  touch(actor, access, MemoryUse::atomic, stamp(actor));
  const Clock known = knowledge(actor);
  ++actor.state.releases;
  releasing_groups_.insert(actor.thread.group);
  for (std::uint64_t i = 0; i < access.pieces(); ++i) {
    Clock& clock = released[access.piece(i)];
    clock = clocks_.joined(known, clock);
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
      check(actor, history, use, stamp, access.space, address);
      before = after = history;
      if (use == MemoryUse::store) {
        after = {stamp};
      } else {
        remember(actor, after, stamp);
      }
    }
    history = after;
  };
  for (std::uint64_t i = 0; i < access.pieces(); ++i)
    shadow.for_each(access.piece(i), access.bytes, visit);
}

void RaceChecker::check(const Actor& actor, const History& history, MemoryUse use,
                        std::uint32_t stamp, Space space, std::uint64_t address) {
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
  // The rows of one transfer may overlap.
  if (history.write != stamp) require_order(history.write, MemoryUse::store);
  if (history.latest != 0 && stamps_[history.latest].use() != use)
    require_order(history.latest, stamps_[history.latest].use());
  if (const std::uint32_t earlier = unordered_among(history, actor, use); earlier != 0)
    require_order(earlier, stamps_[earlier].use());
}

// One of the earlier reads and atomics that races with this use, or 0. A write ends the list. Reads
// and atomics do not, so each leaves a summary that spares the next from going through it again.
std::uint32_t RaceChecker::unordered_among(const History& history, const Actor& actor,
                                           MemoryUse use) {
  if (history.length == 0) return 0;
  AccessList& list = *history.earlier;
  AccessList::Summary none;
  AccessList::Summary& summary = use == MemoryUse::store  ? none
                                 : use == MemoryUse::load ? list.for_reads
                                                          : list.for_atomics;
  if (summary.after) {
    const Clock known = knowledge(actor);
    if (clocks_.joined(known, summary.after) != known) summary = {};
  }
  for (; summary.length < history.length; ++summary.length) {
    ++steps_;
    const std::uint32_t earlier = list.accesses[summary.length];
    const Stamp& made = stamps_[earlier];
    if (made.use() == use) continue;
    if (!happened_before(earlier, actor)) return earlier;
    if (use == MemoryUse::store) continue;
    summary.after =
        after_barrier(made, actor)
            ? clocks_.raised(summary.after, number_of(made.group), made.barriers + 1)
            : clocks_.raised(summary.after, number_of(made.group, made.thread), made.releases + 1);
  }
  return 0;
}

void RaceChecker::remember(const Actor& actor, History& history, std::uint32_t stamp) {
  const std::uint32_t previous = std::exchange(history.latest, stamp);
  // Whatever comes after this one comes after those of its kind that came before it.
  if (previous == 0 || previous == stamp ||
      (stamps_[previous].use() == stamps_[stamp].use() && happened_before(previous, actor))) {
    return;
  }
  if (!history.earlier) history.earlier = std::make_shared<AccessList>();
  const AccessList& list = *history.earlier;
  const bool shared_apart =
      history.length < list.accesses.size() && list.accesses[history.length] != previous;
  if (shared_apart || history.length >= 2 * list.thinned_to + 32) thin_out(history);
  std::vector<std::uint32_t>& accesses = history.earlier->accesses;
  if (history.length++ == accesses.size()) accesses.push_back(previous);
}

// Gives the history a list of its own, without the accesses that others make needless.
void RaceChecker::thin_out(History& history) {
  const auto begin = history.earlier->accesses.begin();
  std::vector<std::uint32_t> kept(begin, begin + history.length);
  steps_ += kept.size();
  // Nothing comes after a group that ended without a release, so any one of those will do. Of a
  // thread's accesses its last will, except that a transfer in flight has no time yet.
  const auto source = [&](std::uint32_t access) {
    const Stamp& made = stamps_[access];
    const bool silent = !groups_.contains(made.group) && !releasing_groups_.contains(made.group);
    return std::tuple(made.use(), silent ? UINT64_MAX : number_of(made.group, made.thread),
                      made.in_flight && !silent ? access : 0);
  };
  std::ranges::sort(kept, std::greater{}, [&](std::uint32_t access) {
    return std::tuple(source(access), stamps_[access].barriers, stamps_[access].releases);
  });
  kept.erase(std::ranges::unique(kept, {}, source).begin(), kept.end());
  history.length = static_cast<std::uint32_t>(kept.size());
  history.earlier = std::make_shared<AccessList>(AccessList{std::move(kept), history.length});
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
