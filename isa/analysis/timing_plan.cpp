#include "isa/analysis/timing_plan.hpp"

#include <fmt/core.h>

#include "isa/analysis/value_flow.hpp"

namespace hdcsim {
namespace {

/// The regions that a computed load reads, directly or through DMA copies. Bit 0 stands for the
/// shared memory of each kernel in turn.
struct Needs {
  Regions buffers;
  std::vector<bool> shared;

  [[nodiscard]] Regions in(std::size_t kernel) const {
    return Regions(buffers).set(0, shared[kernel]);
  }
};

Needs find_needs(const Program& program, const std::vector<InstructionFlow>& flows) {
  Needs needs{{}, std::vector<bool>(program.kernels.size())};
  for (bool changed = true; changed;) {
    changed = false;
    for (std::size_t kernel = 0; kernel < program.kernels.size(); ++kernel) {
      const Regions before = needs.in(kernel);
      Regions after = before;
      for (std::uint32_t i = program.kernels[kernel].first; i < program.kernels[kernel].end; ++i) {
        const bool idle_copy =
            program.code[i].timing == Timing::dma && (flows[i].writes & after).none();
        if (!flows[i].skipped && !idle_copy) after |= flows[i].reads;
      }
      changed = changed || after != before;
      needs.shared[kernel] = after[0];
      needs.buffers = after;
    }
  }
  return needs;
}

}  // namespace

TimingPlan plan_timing(Program& program) {
  const std::vector<InstructionFlow> flows = follow_values(program);
  const Needs needs = find_needs(program, flows);
  TimingPlan plan;
  for (std::size_t buffer = 0; buffer < program.buffers.size(); ++buffer) {
    plan.buffer_needed.push_back(needs.buffers[region_of_buffer(buffer)]);
  }
  for (std::size_t kernel = 0; kernel < program.kernels.size(); ++kernel) {
    Regions effects;
    for (std::uint32_t i = program.kernels[kernel].first; i < program.kernels[kernel].end; ++i) {
      Instruction& instruction = program.code[i];
      if (flows[i].steered) {
        throw InputError(
            fmt::format("{}\n  timing mode skips tile, hypervector and float arithmetic, and this "
                        "control flow, "
                        "size or address may depend on it; use --mode timed",
                        program.source_of(instruction)));
      }
      const Regions needed_writes = flows[i].writes & needs.in(kernel);
      instruction.skipped = flows[i].skipped || (flows[i].writes.any() && needed_writes.none());
      effects |= needed_writes;
    }
    if (effects.reset(0).none()) plan.kernels_without_effect.insert(program.kernels[kernel].name);
  }
  return plan;
}

}  // namespace hdcsim
