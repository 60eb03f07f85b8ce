#include "isa/analysis/value_flow.hpp"

#include <map>
#include <optional>
#include <set>
#include <utility>

#include "isa/operand_syntax.hpp"

namespace hdcsim {
namespace {

using Form = OperandSyntax::Form;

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

using Registers = std::array<Fact, kRegisterCount>;

bool is_skipped_arithmetic(const Instruction& instruction) {
  if (instruction.timing == Timing::branch) return false;
  const auto wide = [](const Operand& operand) {
    return operand.kind == Operand::Kind::reg && operand.reg.file >= File::hyper;
  };
  return is_float(instruction.type) || is_float(instruction.source_type) ||
         std::ranges::any_of(instruction.operands, wide);
}

/// Whether the machine's record, or the choice of the next instruction, depends on this operand.
bool steers(const Instruction& instruction, const OperandSyntax& syntax) {
  if (instruction.timing == Timing::branch || syntax.form == Form::address) return true;
  if (syntax.name == "vi") return instruction.timing >= Timing::load;
  if (syntax.form != Form::integer) return false;
  const std::set<std::string_view> plain_data{"seed",   "index",  "word",      "weight",
                                              "amount", "chance", "condition", "bits"};
  return !plain_data.contains(syntax.name) && !instruction.operands[0].is(File::hyper) &&
         !instruction.operands[0].is(File::flag);
}

class Analysis {
 public:
  explicit Analysis(const Program& program) : program_(program), flows_(program.code.size()) {
    for (const Instruction& instruction : program.code)
      signatures_.try_emplace(instruction.operation, signature_of(*instruction.operation));
  }

  /// Memory has one fact for each region, whenever it is written; registers have one at each point.
  std::vector<InstructionFlow> run() {
    std::vector<Fact> shared(program_.kernels.size());
    while (std::exchange(memory_changed_, false)) {
      for (std::size_t i = 0; i < shared.size(); ++i) {
        memory_[0] = shared[i];
        walk(program_.kernels[i]);
        shared[i] = memory_[0];
      }
    }
    return flows_;
  }

 private:
  /// The instruction that may follow, other than the next one.
  [[nodiscard]] std::optional<std::uint32_t> target_of(const Instruction& instruction) const {
    if (instruction.timing == Timing::loop_end) return instruction.operands[0].value + 1;
    if (instruction.timing != Timing::branch) return std::nullopt;
    if (instruction.operation->mnemonic == "loop") return instruction.operands[1].value + 1;
    return instruction.operands[signatures_.at(instruction.operation).operands.size() - 1].value;
  }

  void walk(const Kernel& kernel) {
    std::map<std::uint32_t, Registers> at_target;
    for (bool changed = true; std::exchange(changed, false);) {
      Registers registers{};
      for (std::uint32_t i = kernel.first; i < kernel.end; ++i) {
        if (const auto joined = at_target.find(i); joined != at_target.end())
          merge(registers, joined->second);
        const Instruction& instruction = program_.code[i];
        step(instruction, registers);
        if (const auto target = target_of(instruction))
          changed = merge(at_target[*target], registers) || changed;
        if (instruction.timing == Timing::halt || instruction.operation->mnemonic == "jump")
          registers = {};
      }
    }
  }

  static bool merge(Registers& into, const Registers& other) {
    bool changed = false;
    for (std::size_t id = 0; id < into.size(); ++id) changed = into[id].merge(other[id]) || changed;
    return changed;
  }

  [[nodiscard]] Fact fact_of(const Operand& operand, const Registers& registers) const {
    Fact fact;
    if (operand.kind == Operand::Kind::reg || operand.has_base) fact = registers[operand.reg.id()];
    if (operand.has_step_register)
      fact.unknown = fact.unknown || registers[operand.step_register].unknown;
    const std::uint64_t segment = nearest_segment(operand.value);
    if (segment == kSharedSegment) fact.points_into.set(0);
    if (segment >= kFirstBufferSegment && segment - kFirstBufferSegment < program_.buffers.size()) {
      fact.points_into.set(region_of_buffer(segment - kFirstBufferSegment));
    }
    return fact;
  }

  void step(const Instruction& instruction, Registers& registers) {
    const std::vector<OperandSyntax>& operands = signatures_.at(instruction.operation).operands;
    InstructionFlow& flow = flows_[instruction.index] = {};
    Fact result{is_skipped_arithmetic(instruction)};
    Fact kept;  // the lanes of the result that stay as they were
    for (std::size_t n = 0; n < operands.size(); ++n) {
      const Operand& operand = instruction.operands[n];
      const Fact fact = fact_of(operand, registers);
      flow.steered = flow.steered || (fact.unknown && steers(instruction, operands[n]));
      if (operands[n].form == Form::address) {
        note_access(instruction, n, fact.points_into.none() ? ~Regions() : fact.points_into, flow);
      } else if (operands[n].read) {
        result.merge(fact);
      } else if (instruction.masked) {
        kept = fact;
      }
    }
    if (instruction.masked && registers[Register{File::flag, instruction.mask}.id()].unknown) {
      result.unknown = true;
      flow.steered = flow.steered || instruction.timing >= Timing::load;
    }
    for (std::size_t region = 0; region < memory_.size() && flow.reads.any(); ++region) {
      if (flow.reads[region]) result.merge(memory_[region]);
    }
    for (std::size_t region = 0; region < memory_.size() && flow.writes.any(); ++region) {
      if (flow.writes[region]) memory_changed_ = memory_[region].merge(result) || memory_changed_;
    }
    flow.skipped = result.unknown;
    result.merge(kept);
    for (const std::uint8_t id : instruction.writes) registers[id] = result;
  }

  static void note_access(const Instruction& instruction, std::size_t operand,
                          const Regions& regions, InstructionFlow& flow) {
    const bool atomic =
        instruction.timing >= Timing::atomic && instruction.timing <= Timing::atomic_float;
    if (atomic || operand > 0) flow.reads |= regions;
    if (atomic || operand == 0) flow.writes |= regions;  // what is written comes first
  }

  const Program& program_;
  std::map<const Operation*, Signature> signatures_;
  std::vector<InstructionFlow> flows_;
  std::array<Fact, Regions().size()> memory_{};
  bool memory_changed_ = true;
};

}  // namespace

std::vector<InstructionFlow> follow_values(const Program& program) {
  return Analysis(program).run();
}

}  // namespace hdcsim
