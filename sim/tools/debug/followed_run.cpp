#include "sim/tools/debug/followed_run.hpp"

#include <algorithm>
#include <utility>

namespace hdcsim::debug {

// Observers hear of an instruction only afterwards. To stop before one, these three stand between
// the machine and the executor, and pass everything on unchanged.
class FollowedRun::InterposedThread : public ThreadSource {
 public:
  InterposedThread(FollowedRun& run, ThreadId id, ThreadSource& real)
      : run_(run), thread_(run.threads_[id] = {id}), real_(real) {
    thread_.next = next_ = &real_.peek();
  }

  const Record& commit(Cycle now) override {
    run_.cycle_ = now;
    run_.listener_.before(thread_);
    run_.committing_ = &thread_;
    const Record& record = real_.commit(now);
    next_ = &real_.peek();
    thread_.next = record.instruction->control == Control::halt ? nullptr : next_;
    return record;
  }

 private:
  FollowedRun& run_;
  FollowedThread& thread_;
  ThreadSource& real_;
};

class FollowedRun::InterposedGroup : public GroupOf<InterposedThread> {
 public:
  InterposedGroup(FollowedRun& run, LaunchSource& real, std::uint64_t group)
      : run_(run), group_(group), real_(real.open(group)) {
    for (std::uint32_t i = 0; i < real.launch.threads; ++i)
      threads.emplace_back(run, ThreadId{group, i}, real_->thread(i));
  }
  ~InterposedGroup() override {
    auto& all = run_.threads_;
    all.erase(all.lower_bound({group_, 0}), all.lower_bound({group_ + 1, 0}));
    run_.listener_.group_ended(group_);
  }

 private:
  FollowedRun& run_;
  std::uint64_t group_;
  std::unique_ptr<GroupSource> real_;
};

class FollowedRun::InterposedLaunch : public LaunchSource {
 public:
  InterposedLaunch(FollowedRun& run, LaunchSource& real)
      : LaunchSource(real.program, real.launch), run_(run), real_(real) {}
  std::unique_ptr<GroupSource> open(std::uint64_t group) override {
    return std::make_unique<InterposedGroup>(run_, real_, group);
  }

 private:
  FollowedRun& run_;
  LaunchSource& real_;
};

FollowedRun::FollowedRun(Job& job, const Architecture& architecture, Listener& listener)
    : job_(job),
      architecture_(architecture),
      listener_(listener),
      issue_width_(architecture.integer("core.issue_width")),
      slots_(architecture.cores()) {}

RunResult FollowedRun::run(std::optional<std::uint64_t> max_cycles) {
  return hdcsim::run(job_, architecture_,
                     {.max_cycles = max_cycles,
                      .execution_observers = {this},
                      .machine_observers = {this},
                      .run_ahead = false,
                      .run_launch = [this](Machine& machine, LaunchSource& source) {
                        return run_launch(machine, source);
                      }});
}

Statistics FollowedRun::run_launch(Machine& machine, LaunchSource& source) {
  launch_ = &source;
  names_.reset();
  unstarted_.reset();
  InterposedLaunch interposed(*this, source);
  try {
    return machine.run(interposed);
  } catch (const ProgramFault& fault) {
    listener_.faulted(fault, committing_);
    throw;
  }
}

void FollowedRun::executed(const Thread& thread) { committing_->state = &thread; }

void FollowedRun::issued(const IssueEvent& event) {
  FollowedThread& thread = threads_.at({event.group, event.thread});
  // The later rounds of a compare-and-swap loop issue without executing anything.
  const bool fresh = std::exchange(committing_, nullptr) != nullptr;
  if (fresh) listener_.issuing(thread, event);
  IssueSlots& slots = slots_[event.core];
  if (event.cycle != slots.cycle) slots = {event.cycle, 0, full_since(event.core, event.cycle)};
  ++slots.used;
  thread.last = {event.record.instruction, event.cycle, event.done};
  for (const RegisterId id : event.record.instruction->writes) thread.producers[id] = thread.last;
  if (!fresh) return;
  ++thread.executed;
  if (event.record.instruction->control == Control::barrier) ++thread.barriers;
  listener_.after(thread, event.record);
}

bool FollowedRun::waits_at_barrier(const FollowedThread& thread) const {
  return std::any_of(threads_.lower_bound({thread.id.group, 0}),
                     threads_.lower_bound({thread.id.group + 1, 0}),
                     [&](const auto& other) { return other.second.barriers < thread.barriers; });
}

Cycle FollowedRun::full_since(std::uint32_t core, Cycle cycle) const {
  const IssueSlots& slots = slots_[core];
  const bool unbroken =
      cycle == slots.cycle || (cycle == slots.cycle + 1 && slots.used == issue_width_);
  return unbroken ? slots.full_since : cycle;
}

const RegisterNames& FollowedRun::names() const {
  if (!names_) names_.emplace(job_.program, launch_->kernel);
  return *names_;
}

const Thread& FollowedRun::state_of(const FollowedThread& thread) const {
  if (thread.state != nullptr) return *thread.state;
  if (unstarted_ == nullptr) unstarted_ = std::make_unique<UnstartedThread>(*launch_);
  return unstarted_->thread();
}

std::span<const std::byte> FollowedRun::shared_memory_of(std::uint64_t group) const {
  for (std::uint32_t i = 0; i < launch_->launch.threads; ++i) {
    if (const Thread* state = threads_.at({group, i}).state) return shared_memory(*state);
  }
  return shared_memory(state_of({}));
}

}  // namespace hdcsim::debug
