#include "isa/analysis/outliner.hpp"

namespace hdcsim {
namespace {

constexpr std::size_t kMostTripsKept = 1 << 16;
constexpr std::uint32_t kHalted = UINT32_MAX;

}  // namespace

Outliner::Outliner(const LaunchSource& source, const std::vector<Buffer>& buffers,
                   std::uint64_t limit)
    : source_(source),
      steps_(steering_slice(source.program, source.kernel)),
      memory_(buffers, 0),
      limit_(limit) {}

const Outline* Outliner::outline(std::uint64_t group) {
  if (!steps_) return nullptr;
  outline_.signature = followed_ = 0;
  outline_.accesses.clear();
  try {
    for (std::uint32_t index = 0; index < source_.launch.threads; ++index) {
      repeated_.assign(steps_->size(), false);
      Thread thread(source_, group, index, memory_, workbench_);
      outline_.signature =
          folded(outline_.signature, follow(thread, source_.kernel.first, kHalted - 1, true));
    }
  } catch (const ProgramFault&) {
    steps_.reset();  // running the group reports the fault, if it is the program's
    return nullptr;
  }
  return &outline_;
}

// Until the thread leaves those instructions.
std::uint64_t Outliner::follow(Thread& thread, std::uint32_t first, std::uint32_t last,
                               bool placing) {
  std::uint64_t signature = 0;
  while (thread.pc >= first && thread.pc <= last) {
    const SliceStep& step = (*steps_)[thread.pc - source_.kernel.first];
    const Instruction& instruction = source_.program.code[thread.pc++];
    if (instruction.control != Control::loop_end && ++followed_ > limit_)
      fault("the group is too long");
    for (const std::uint8_t size : step.sizes) signature = folded(signature, thread.scalars[size]);
    const bool runs = step.steers || (step.places && placing);
    for (const Operand* address : step.addresses) {
      const std::uint64_t base = address->has_base ? thread.scalar(*address) : 0;
      if (placing) outline_.accesses.emplace_back(&instruction, base + address->value);
      if (!runs) thread.address(*address);  // for its `+=`
    }
    if (runs) instruction.execute(thread, instruction);
    if (instruction.control == Control::halt) thread.pc = kHalted;
    if (instruction.control == Control::branch) signature = folded(signature, thread.pc);
    const bool inner_loop_repeats = step.loop && thread.pc == instruction.target &&
                                    thread.pc >= first &&
                                    step.loop->last - thread.pc < last - first;
    if (!step.loop) continue;
    // Where arithmetic moves the addresses on, only a second trip shows how far.
    const bool second_trip = inner_loop_repeats && placing && step.loop->moves_addresses &&
                             !repeated_[instruction.index - source_.kernel.first];
    repeated_[instruction.index - source_.kernel.first] = second_trip;
    if (inner_loop_repeats && !second_trip)
      signature = folded(signature, finish_loop(thread, instruction, *step.loop));
  }
  return signature;
}

std::uint64_t Outliner::finish_loop(Thread& thread, const Instruction& branch,
                                    const SliceStep::Loop& loop) {
  std::uint64_t key = folded(0, branch.index);
  if (branch.control == Control::loop_end) key = folded(key, thread.loop_counts[branch.loop_depth]);
  if (loop.reads_ids) key = folded(folded(key, thread.group), thread.index);
  for (const std::uint8_t input : loop.inputs) key = folded(key, thread.scalars[input]);

  auto known = trips_.find(key);
  if (known == trips_.end()) {
    const auto before = thread.scalars;
    Trips trips{follow(thread, branch.target, loop.last, false), thread.pc};
    for (const std::uint8_t output : loop.outputs) trips.outputs.push_back(thread.scalars[output]);
    thread.scalars = before;  // later addresses must not show whether the trips were known
    if (trips_.size() >= kMostTripsKept) trips_.clear();
    known = trips_.emplace(key, std::move(trips)).first;
  }
  const Trips& trips = known->second;
  for (std::size_t i = 0; i < loop.outputs.size(); ++i)
    thread.scalars[loop.outputs[i]] = trips.outputs[i];
  thread.pc = trips.exit;
  return trips.signature;
}

}  // namespace hdcsim
