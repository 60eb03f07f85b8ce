// Time in the plain model. Nothing looks ahead: in each cycle every task, the oldest first, takes
// as many of its steps as it can.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <string>
#include <vector>

namespace hdcsim::test {

using Count = std::uint64_t;

inline Count divide_up(Count a, Count b) { return (a + b - 1) / b; }

/// Called once in each cycle, until it says that it is over.
using Step = std::function<bool()>;
using Task = std::deque<Step>;

inline bool done(const Task* task) { return task == nullptr || task->empty(); }

inline Step wait(Count cycles) {
  return [cycles]() mutable { return cycles-- == 0; };
}

inline Step after(std::vector<const Task*> tasks) {
  return [all = std::move(tasks)] { return std::ranges::all_of(all, done); };
}

/// The one that came `limit` before the next, whose place that needs.
inline const Task* holder(const std::vector<const Task*>& earlier, Count limit) {
  return earlier.size() < limit ? nullptr : earlier[earlier.size() - limit];
}

class Tasks {
 public:
  /// The launch lasts until all that is `work` is done.
  const Task* start(Task steps, bool work = true) {
    running_.push_back(&all_.emplace_back(std::move(steps)));
    if (work) work_.push_back(&all_.back());
    advance(all_.back());
    return &all_.back();
  }

  /// Is over in the cycle in which the resource does the last of the work.
  Step use(const std::string& resource, Count work_a_cycle, Count work) {
    return [=, this]() mutable {
      const Count share = std::min(work, work_a_cycle - used_[resource]);
      used_[resource] += share;
      return (work -= share) == 0;
    };
  }

  void next_cycle() {
    used_.clear();
    for (Task* task : running_) advance(*task);
    running_.remove_if(done);
    work_.remove_if(done);
  }

  [[nodiscard]] bool all_done() const { return std::ranges::all_of(work_, done); }

 private:
  static void advance(Task& task) {
    while (!task.empty() && task.front()()) task.pop_front();
  }

  std::deque<Task> all_;
  std::list<Task*> running_;
  std::list<const Task*> work_;
  std::map<std::string, Count> used_;
};

}  // namespace hdcsim::test
