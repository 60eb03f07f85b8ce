#include "traces/recorded/timing_dependence.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

namespace hdcsim {
namespace {

constexpr std::size_t kPolls = 16381;  // a prime, so that strides do not collide

}  // namespace

TimingDependence::TimingDependence(const Program& program)
    : flows_(program.code.begin(), program.code.end()),
      // Dense kernels are steered by their indices alone, and are not worth following.
      watching_(std::ranges::any_of(
          program.kernels, [&](const Kernel& kernel) { return data_may_steer(kernel, flows_); })),
      polls_(kPolls) {}

void TimingDependence::launch_started(const LaunchSource& source) {
  program_ = &source.program;
  ++launches_;
}

void TimingDependence::follow(const Thread& thread) {
  const Record& record = thread.record;
  const Instruction& instruction = *record.instruction;
  const OperandFlow& flow = flows_[instruction.index];
  Group& group = groups_[thread.group];
  if (group.threads.empty()) group.threads.resize(group.running = thread.launch.threads);
  ThreadState& state = group.threads[thread.index];
  if ((flow.steering & state.varying).any()) return stop_at(instruction);

  bool varies = flow.reads_clock || (flow.reads & state.varying).any();
  if (flow.loads || flow.stores) {
    const Phase phase{launches_, thread.group, thread.index, state.barriers};
    varies = follow_memory(record, phase, group, varies) || varies;
  }
  const bool to_vector = instruction.operands[0].is(File::vector);
  if (varies) {
    state.varying |= flow.writes;
    if (to_vector)
      state.varying_vector_bits = std::max(state.varying_vector_bits, record.total_bits());
  } else if (!to_vector || record.total_bits() >= state.varying_vector_bits) {
    state.varying &= ~flow.writes;
  }
  if (instruction.timing == Timing::barrier) ++state.barriers;
  if (instruction.timing == Timing::halt && --group.running == 0) groups_.erase(thread.group);
}

bool TimingDependence::follow_memory(const Record& record, const Phase& phase, Group& group,
                                     bool operands_vary) {
  const OperandFlow& flow = flows_[record.instruction->index];
  const auto history = [&](const Access& access) -> WriteHistory& {
    return access.space == Space::shared ? group.shared : global_;
  };
  const bool loaded_varies = flow.loads && history(record.access).varies(record.access, phase);
  if (flow.stores) {
    const Access& written = flow.loads ? record.destination : record.access;
    history(written).write(written,
                           {phase, flow.atomic, flow.commutes, operands_vary || loaded_varies});
  }
  if (record.elements == 0 && flow.loads != flow.stores) note_poll(record, phase, flow.stores);
  return loaded_varies || flow.atomic;
}

// A flag that was read just before it was set shows no race until the write, when the value read
// can no longer be followed. It is then taken to have steered.
void TimingDependence::note_poll(const Record& record, const Phase& phase, bool writes) {
  const std::uint64_t address = record.access.address;
  const std::uint64_t memory = record.access.space == Space::shared ? phase.group : Phase::kSeveral;
  Poll& poll = polls_[(address + memory * 4099) % kPolls];
  const bool races =
      poll.address == address && poll.memory == memory && poll.phase.races_with(phase);
  if (!writes) {
    poll = {address, memory, races ? phase.joined(poll.phase) : phase, record.instruction};
  } else if (races) {
    stop_at(*poll.instruction);
  }
}

void TimingDependence::stop_at(const Instruction& instruction) {
  const Origin& origin = program_->origins[instruction.origin];
  found_ = fmt::format("{}:{}: {}", std::filesystem::path(origin.file).filename().string(),
                       origin.line, origin.text);
  watching_ = false;
}

}  // namespace hdcsim
