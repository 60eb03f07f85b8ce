#include "isa/analysis/timing_plan.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "isa/analysis/value_flow.hpp"

namespace hdcsim {
namespace {

/// A set of shared memory (bit 0) and buffers. The buffers past its size share its last bit.
using Regions = std::bitset<128>;

constexpr std::size_t region_of_buffer(std::size_t buffer) {
  return std::min(buffer + 1, Regions().size() - 1);
}

/// What may be true of a value, over all the paths that lead to it.
struct Fact {
  bool unknown = false;
  Regions points_into;

  /// Returns whether that was news.
  bool merge(const Fact& other) {
    const Fact before = *this;
    unknown = unknown || other.unknown;
    points_into |= other.points_into;
    return unknown != before.unknown || points_into != before.points_into;
  }
};

using RegisterFacts = std::array<Fact, kRegisterCount>;

/// What is found out about an instruction.
struct Finding {
  bool skipped = false;  ///< its values are skipped arithmetic, or come from some
  bool steered = false;  ///< such a value decides its path, its size or its addresses
  Regions reads;
  Regions writes;
};

bool is_skipped_arithmetic(const Instruction& instruction) {
  const auto bulk = [](const Operand& operand) {
    return operand.kind == Operand::Kind::reg && describe(operand.reg.file).is(RegisterFile::bulk);
  };
  return instruction.control == Control::none &&
         (is_float(instruction.type) || is_float(instruction.source_type) ||
          std::ranges::any_of(instruction.operands, bulk));
}

/// Follows which values timing mode would not know, and which regions each access can reach.
class SkippedValues {
 public:
  SkippedValues(const Program& program, const std::vector<Launch>& launches)
      : program_(program),
        flows_(program.code.begin(), program.code.end()),
        findings_(program.code.size()) {
    for (const Launch& launch : launches) {
      for (const std::int64_t value : launch.arguments) arguments_ |= pointed_at_by(value);
    }
  }

  /// Memory has one fact for each region, whenever it is written; registers have one at each point.
  std::vector<Finding> follow() {
    std::vector<Fact> shared(program_.kernels.size());
    while (std::exchange(memory_changed_, false)) {
      for (std::size_t i = 0; i < shared.size(); ++i) {
        memory_[0] = shared[i];
        walk(program_.kernels[i]);
        shared[i] = memory_[0];
      }
    }
    return findings_;
  }

 private:
  void walk(const Kernel& kernel) {
    std::map<std::uint32_t, RegisterFacts> at_target;
    for (bool changed = true; std::exchange(changed, false);) {
      RegisterFacts registers{};
      for (std::uint32_t i = kernel.first; i < kernel.end; ++i) {
        if (const auto joined = at_target.find(i); joined != at_target.end())
          merge(registers, joined->second);
        const Instruction& instruction = program_.code[i];
        step(instruction, registers);
        if (instruction.has_target())
          changed = merge(at_target[instruction.target], registers) || changed;
        if (!instruction.falls_through()) registers = {};
      }
    }
  }

  static bool merge(RegisterFacts& into, const RegisterFacts& other) {
    bool changed = false;
    for (std::size_t id = 0; id < into.size(); ++id) changed = into[id].merge(other[id]) || changed;
    return changed;
  }

  [[nodiscard]] Regions pointed_at_by(std::uint64_t constant) const {
    const std::uint64_t segment = nearest_segment(constant);
    if (segment - kFirstBufferSegment < program_.buffers.size())
      return Regions().set(region_of_buffer(segment - kFirstBufferSegment));
    return Regions().set(0, segment == kSharedSegment);
  }

  /// An address that comes from no known region could be in any.
  [[nodiscard]] Regions reach_of(const Operand* address, const RegisterFacts& registers) const {
    if (address == nullptr) return {};
    Regions regions = pointed_at_by(address->value);
    if (address->has_base) regions |= registers[address->reg.id()].points_into;
    return regions.none() ? ~regions : regions;
  }

  void step(const Instruction& instruction, RegisterFacts& registers) {
    const ValueFlow& flow = flows_[instruction.index];
    Finding& found = findings_[instruction.index] = {.reads = reach_of(flow.source, registers),
                                                     .writes = reach_of(flow.sink, registers)};
    Fact result{is_skipped_arithmetic(instruction)};
    if (instruction.operation->traits.reads_argument) result.points_into = arguments_;
    for (const RegisterId id : instruction.reads) {
      // An element that is picked at random could lie outside its register, which is a fault.
      if (registers[id].unknown && (flow.steering[id] || flow.picking[id])) found.steered = true;
      if (flow.inputs[id]) result.merge(registers[id]);
    }
    for (const Operand& operand : instruction.operands) {
      if (operand.kind == Operand::Kind::immediate)
        result.points_into |= pointed_at_by(operand.value);
    }
    if (instruction.masked && registers[Register{File::flag, instruction.mask}.id()].unknown)
      result.unknown = true;
    for (std::size_t region = 0; region < memory_.size() && found.reads.any(); ++region) {
      if (found.reads[region]) result.merge(memory_[region]);
    }
    for (std::size_t region = 0; region < memory_.size() && found.writes.any(); ++region) {
      if (found.writes[region]) memory_changed_ = memory_[region].merge(result) || memory_changed_;
    }
    found.skipped = result.unknown;
    for (const RegisterId id : instruction.writes) {
      if (!instruction.masked) registers[id] = {};  // or else some lanes stay as they were
      registers[id].merge(result);
    }
  }

  const Program& program_;
  std::vector<ValueFlow> flows_;
  std::vector<Finding> findings_;
  std::array<Fact, Regions().size()> memory_{};
  Regions arguments_;  ///< that those of any launch point into
  bool memory_changed_ = true;
};

/// The regions that a computed load reads, directly or through DMA copies. Bit 0 stands for the
/// shared memory of each kernel in turn.
struct Needs {
  Regions buffers;
  std::vector<bool> shared;

  [[nodiscard]] Regions in(std::size_t kernel) const {
    return Regions(buffers).set(0, shared[kernel]);
  }
};

Needs find_needs(const Program& program, const std::vector<Finding>& found) {
  Needs needs{{}, std::vector<bool>(program.kernels.size())};
  for (bool changed = true; changed;) {
    changed = false;
    for (std::size_t kernel = 0; kernel < program.kernels.size(); ++kernel) {
      const Regions before = needs.in(kernel);
      Regions after = before;
      for (std::uint32_t i = program.kernels[kernel].first; i < program.kernels[kernel].end; ++i) {
        const bool idle_copy =
            program.code[i].memory == MemoryUse::transfer && (found[i].writes & after).none();
        if (!found[i].skipped && !idle_copy) after |= found[i].reads;
      }
      changed = changed || after != before;
      needs.shared[kernel] = after[0];
      needs.buffers = after;
    }
  }
  return needs;
}

}  // namespace

TimingPlan plan_timing(Program& program, const std::vector<Launch>& launches) {
  const std::vector<Finding> found = SkippedValues(program, launches).follow();
  const Needs needs = find_needs(program, found);
  TimingPlan plan;
  for (std::size_t buffer = 0; buffer < program.buffers.size(); ++buffer) {
    plan.buffer_needed.push_back(needs.buffers[region_of_buffer(buffer)]);
  }
  for (std::size_t kernel = 0; kernel < program.kernels.size(); ++kernel) {
    Regions effects;
    bool reads_timing = false;
    for (std::uint32_t i = program.kernels[kernel].first; i < program.kernels[kernel].end; ++i) {
      Instruction& instruction = program.code[i];
      if (found[i].steered) {
        throw InputError(
            fmt::format("{}\n  timing mode skips tile, hypervector and float arithmetic, and this "
                        "control flow, size or address may depend on it; use --mode timed",
                        program.source_of(instruction)));
      }
      const Regions needed_writes = found[i].writes & needs.in(kernel);
      instruction.skipped = found[i].skipped || (found[i].writes.any() && needed_writes.none());
      effects |= needed_writes;
      reads_timing = reads_timing || instruction.operation->traits.reads_clock ||
                     (instruction.memory == MemoryUse::atomic && !instruction.skipped &&
                      instruction.writes.size() > 0);
    }
    if (effects.reset(0).none() && !reads_timing)
      plan.skippable.insert(program.kernels[kernel].name);
  }
  return plan;
}

}  // namespace hdcsim
