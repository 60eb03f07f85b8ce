#include "isa/analysis/steering_slice.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "isa/analysis/value_flow.hpp"

namespace hdcsim {
namespace {

std::vector<std::uint8_t> scalars_among(const RegisterSet& registers) {
  std::vector<std::uint8_t> indices;
  for (std::uint8_t index = 0; index < describe(File::scalar).count; ++index) {
    if (registers[Register{File::scalar, index}.id()]) indices.push_back(index);
  }
  return indices;
}

/// An instruction, as the search for the slice sees it.
struct Line {
  explicit Line(const Instruction& decoded) : instruction(decoded), flow(decoded) {
    RegisterSet steps;
    for (const Operand& operand : instruction.operands) {
      if (operand.has_base) bases.set(operand.reg.id());
      if (operand.has_base && operand.increments()) stepped.set(operand.reg.id());
      if (operand.has_step_register) steps.set(Register{File::scalar, operand.step_register}.id());
    }
    deciding = flow.steering & ~(bases & ~flow.inputs & ~steps);
    const RegisterSet named = flow.reads | flow.writes;
    scalar = scalars_among(named).size() == named.count();
    writes_scalar = !scalars_among(flow.writes).empty();
  }

  [[nodiscard]] bool is_arithmetic() const {
    return scalar && instruction.memory == MemoryUse::none;
  }
  [[nodiscard]] RegisterSet uses() const { return needed ? flow.reads : deciding; }

  const Instruction& instruction;
  ValueFlow flow;
  RegisterSet bases;
  RegisterSet stepped;   ///< by `+=`
  RegisterSet deciding;  ///< those that steer anything but where an access starts
  bool scalar = false;   ///< it names no other kind of register
  bool writes_scalar = false;

  bool needed = false;  ///< for its result
  RegisterSet live;     ///< before it: those whose values may yet be needed
};

/// Works back from the deciding registers, and from the lines that are marked as needed already.
void find_needed(std::span<Line> lines, bool with_addresses) {
  const std::uint32_t first = lines.front().instruction.index;
  for (bool changed = true; std::exchange(changed, false);) {
    for (std::size_t i = lines.size(); i-- > 0;) {
      Line& line = lines[i];
      const Instruction& instruction = line.instruction;
      RegisterSet live;
      if (instruction.falls_through() && i + 1 < lines.size()) live = lines[i + 1].live;
      if (instruction.has_target()) live |= lines[instruction.target - first].live;
      line.needed = line.needed || (!instruction.skipped && (live & line.flow.writes).any());
      if (line.writes_scalar) live &= ~line.flow.writes;  // a vector may keep some of its lanes
      live |= line.uses();
      if (with_addresses) live |= line.bases;
      changed = changed || live != line.live;
      line.live = live;
    }
  }
}

SliceStep::Loop loop_closed_by(const Instruction& branch, std::span<const Line> lines) {
  const std::uint32_t first = lines.front().instruction.index;
  SliceStep::Loop loop{branch.index};
  RegisterSet used;
  RegisterSet changed;
  RegisterSet live;
  for (std::uint32_t i = branch.target; i <= loop.last; ++i) {
    const Line& line = lines[i - first];
    // A hardware loop's count is in no register, so one that starts here must end here.
    if (line.instruction.control == Control::loop)
      loop.last = std::max(loop.last, line.instruction.target - 1);
    used |= line.uses();
    live |= line.live;
    changed |= line.needed ? line.stepped | line.flow.writes : line.stepped;
    // A result that is made from no operand comes from the thread's place in the launch.
    if (line.needed && line.instruction.operation->operands == "rd") loop.reads_ids = true;
    if (line.needed) live |= line.flow.writes;
  }
  changed &= live;
  loop.inputs = scalars_among(lines[branch.target - first].live & (used | changed));
  loop.outputs = scalars_among(changed);
  return loop;
}

}  // namespace

std::optional<std::vector<SliceStep>> steering_slice(const Program& program, const Kernel& kernel) {
  std::vector<Line> lines(program.code.begin() + kernel.first, program.code.begin() + kernel.end);
  std::vector<SliceStep> steps(lines.size());
  find_needed(lines, true);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    steps[i].places = lines[i].needed;
    // Arithmetic may go astray where it only places accesses, but a load must not.
    lines[i].needed = lines[i].needed && !lines[i].is_arithmetic();
    lines[i].live.reset();
  }
  find_needed(lines, false);

  for (std::size_t i = 0; i < lines.size(); ++i) {
    const Line& line = lines[i];
    const Instruction& instruction = line.instruction;
    // Lanes that are made from scalars are never computed: those scalars stand for them.
    const bool makes_lanes = !line.writes_scalar && instruction.memory == MemoryUse::none;
    const bool runs = instruction.has_target() || (line.needed && !makes_lanes);
    if (runs && !(line.scalar && line.flow.sink == nullptr)) return std::nullopt;

    SliceStep& step = steps[i];
    step.steers = runs;
    step.places = runs || (step.places && line.is_arithmetic());
    if (instruction.control != Control::branch)
      step.sizes = scalars_among(runs ? line.deciding : line.uses());
    for (const Operand& operand : instruction.operands) {
      if (operand.kind == Operand::Kind::address) step.addresses.push_back(&operand);
    }
    if (instruction.has_target() && instruction.target <= instruction.index) {
      step.loop = loop_closed_by(instruction, lines);
      step.loop->moves_addresses =
          std::any_of(&steps[instruction.target - kernel.first], &step,
                      [](const SliceStep& inner) { return inner.places && !inner.steers; });
    }
  }
  return steps;
}

}  // namespace hdcsim
