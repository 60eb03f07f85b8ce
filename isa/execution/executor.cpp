#include "isa/execution/executor.hpp"

#include <algorithm>

namespace hdcsim {

class Executor::LiveThread : public ThreadSource {
 public:
  LiveThread(Executor& executor, std::uint64_t group, std::uint32_t index,
             const AddressSpace& memory)
      : executor_(executor),
        code_(executor.program.code.data()),
        observed_(!executor.observers_.empty()),
        thread_(executor, group, index, memory, executor.workbench_) {
    next_ = &code_[thread_.pc];
  }

  [[nodiscard]] bool addresses_shared() const override {
    const Operand& at = *std::ranges::find(next_->operands, Operand::Kind::address, &Operand::kind);
    const std::uint64_t base = at.has_base ? thread_.scalars[at.reg.index] : 0;
    return thread_.memory.window(base + at.value).space == Space::shared;
  }

  const Record& commit(Cycle now) override {
    thread_.now = now;
    thread_.record.instruction = next_;
    thread_.works_on(0, 0);
    ++thread_.pc;
    try {
      next_->execute(thread_, *next_);
    } catch (const ProgramFault& cause) {
      report(cause);
    }
    if (observed_) [[unlikely]]
      notify();
    // The end of a hardware loop takes no issue slot, so the machine never sees it.
    for (next_ = &code_[thread_.pc]; next_->control == Control::loop_end;
         next_ = &code_[thread_.pc]) {
      ++thread_.pc;
      next_->execute(thread_, *next_);
    }
    return thread_.record;
  }

 private:
  [[noreturn, gnu::noinline]] void report(const ProgramFault& cause) const {
    throw ProgramFault(fmt::format("{}\n  {} is at {}", cause.what(),
                                   describe_thread(thread_.launch, thread_.group, thread_.index),
                                   executor_.program.source_of(*next_)));
  }

  [[gnu::noinline]] void notify() const {
    for (ExecutionObserver* observer : executor_.observers_) observer->executed(thread_);
  }

  Executor& executor_;
  const Instruction* code_;
  bool observed_;
  Thread thread_;
};

class Executor::LiveGroup : public GroupOf<LiveThread> {
 public:
  LiveGroup(Executor& executor, std::uint64_t group)
      : memory_(executor.buffers_, executor.kernel.shared_bytes) {
    for (std::uint32_t i = 0; i < executor.launch.threads; ++i) {
      threads.emplace_back(executor, group, i, memory_);
    }
  }

 private:
  AddressSpace memory_;
};

Executor::Executor(const Program& launched, const Launch& grid, const std::vector<Buffer>& buffers,
                   std::vector<ExecutionObserver*> observers, InexactHardware* inexact)
    : LaunchSource(launched, grid), buffers_(buffers), observers_(std::move(observers)) {
  workbench_.inexact = inexact;
  for (ExecutionObserver* observer : observers_) observer->launch_started(*this);
}

std::unique_ptr<GroupSource> Executor::open(std::uint64_t group) {
  return std::make_unique<LiveGroup>(*this, group);
}

}  // namespace hdcsim
