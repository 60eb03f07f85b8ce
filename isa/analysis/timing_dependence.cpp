#include "isa/analysis/timing_dependence.hpp"

#include <algorithm>

namespace hdcsim {
namespace {

constexpr std::size_t kPolls = 16381;  // a prime, so that strides do not collide

/// False if nothing from memory or the clock can reach a steering register, whatever path is taken.
bool data_may_steer(const Program& program, const Kernel& kernel,
                    const std::vector<ValueFlow>& flows) {
  RegisterSet from_data;
  for (bool grew = true; grew;) {
    const RegisterSet before = from_data;
    for (std::uint32_t i = kernel.first; i < kernel.end; ++i) {
      const ValueFlow& flow = flows[i];
      if ((flow.steering & from_data).any()) return true;
      if (flow.source != nullptr || program.code[i].operation->traits.reads_clock ||
          (flow.reads & from_data).any())
        from_data |= flow.writes;
    }
    grew = from_data != before;
  }
  return false;
}

/// As in Write. Float sums depend on their order.
std::uint8_t commuting_kind(const Instruction& instruction) {
  const auto kind = static_cast<std::size_t>(instruction.operation->traits.commutes);
  if (kind == 0 || !is_integer(instruction.type)) return 0;
  return static_cast<std::uint8_t>(kind * kTypeCount + static_cast<std::size_t>(instruction.type));
}

}  // namespace

TimingDependence::TimingDependence(const Program& program) : polls_(kPolls) {
  for (const Instruction& instruction : program.code) {
    ValueFlow& flow = flows_.emplace_back(instruction);
    // To be safe, arithmetic whose result is dropped counts as steering.
    if (flow.writes.none() && !instruction.has(field::kAccess | field::kResults))
      flow.steering = flow.reads;
  }
  // Dense kernels are steered by their indices alone, and are not worth following.
  watching_ = std::ranges::any_of(program.kernels, [&](const Kernel& kernel) {
    return data_may_steer(program, kernel, flows_);
  });
}

void TimingDependence::launch_started(const LaunchSource& source) {
  program_ = &source.program;
  ++launches_;
}

void TimingDependence::follow(const Thread& thread) {
  const Record& record = thread.record;
  const Instruction& instruction = *record.instruction;
  const ValueFlow& flow = flows_[instruction.index];
  Group& group = groups_[thread.group];
  if (group.threads.empty()) group.threads.resize(group.running = thread.launch.threads);
  ThreadState& state = group.threads[thread.index];
  if ((flow.steering & state.varying).any()) return stop_at(instruction);

  bool varies = instruction.operation->traits.reads_clock || (flow.reads & state.varying).any();
  if (instruction.memory != MemoryUse::none) {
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
  if (instruction.control == Control::barrier) ++state.barriers;
  if (instruction.control == Control::halt && --group.running == 0) groups_.erase(thread.group);
}

bool TimingDependence::follow_memory(const Record& record, const Phase& phase, Group& group,
                                     bool operands_vary) {
  const MemoryUse use = record.instruction->memory;
  const auto history = [&](const Access& access) -> WriteHistory& {
    return access.space == Space::shared ? group.shared : global_;
  };
  const bool atomic = use == MemoryUse::atomic;
  const bool loaded_varies = (use == MemoryUse::load || use == MemoryUse::transfer) &&
                             history(record.access).varies(record.access, phase);
  const Access* written = record.written();
  if (written != nullptr) {
    history(*written).write(*written, {phase, atomic, commuting_kind(*record.instruction),
                                       operands_vary || loaded_varies});
  }
  if (record.elements == 0 && use != MemoryUse::transfer)
    note_poll(record, phase, written != nullptr);
  return loaded_varies || atomic;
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
  found_ = program_->origins[instruction.origin].cited();
  watching_ = false;
}

}  // namespace hdcsim
