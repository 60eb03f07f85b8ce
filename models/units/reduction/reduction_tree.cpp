#include "models/units/reduction/reduction_tree.hpp"

#include "models/kernel/declarations.hpp"

namespace hdcsim {

Declarations reduction_declarations() {
  // clang-format off
  return {"Reduction tree", {
    cycles_parameter("reduction.interval", 1, "Between beats, which are as wide as the SIMD unit's."),
    cycles_parameter("reduction.latency", 2, "From the last beat to the result, besides the levels."),
    cycles_parameter("reduction.level_latency", 1, "For each level of the tree.", 0),
    integer_parameter("reduction.crossbar_passes", 0, 0, 1024, "passes", "Of the cluster's shared-memory crossbar, for each beat; 0 if the core has its own tree."),
  }, {
    {"reduction.busy_cycles", "cycles", "In which a tree was occupied."},
    {"reduction.bits", "bits", "Of data that went into the trees."},
  }};
  // clang-format on
}

ReductionTree::ReductionTree(const sc_core::sc_module_name& name, const Context& context)
    : sc_module(name),
      pipe_(Cause::reduction, context.statistics.add_unit("reduction")),
      width_(context.architecture.integer("simd.width_bits")),
      interval_(context.architecture.integer("reduction.interval")),
      latency_(context.architecture.integer("reduction.latency")),
      level_latency_(context.architecture.integer("reduction.level_latency")),
      crossbar_passes_(context.architecture.integer("reduction.crossbar_passes")),
      bits_(context.statistics.counter("reduction.bits")) {}

Completion ReductionTree::execute(const Record& record, Cycle start) {
  const Timing timing = record.instruction->timing;
  const std::uint64_t vectors = timing == Timing::search ? record.results : 1;
  const std::uint64_t beats = width_.up(record.total_bits()) * vectors;
  bits_ += record.total_bits() * vectors;

  // The last beat enters when the tree has had time for the others, and its data has arrived.
  Wait last_beat{pipe_.occupy(start, beats * interval_) + (beats - 1) * interval_,
                 Cause::reduction};
  if (timing == Timing::search) last_beat.extend(memory->execute(record, start).ready);
  if (timing == Timing::dot) {
    last_beat.extend({multipliers->stream(Timing::simd_integer, record.total_bits(), 1, start),
                      Cause::reduction});
  }
  if (crossbar_passes_ > 0)
    last_beat.extend({crossbar->pass(beats * crossbar_passes_, start), Cause::reduction});

  // Beats are summed as they arrive, so the tree is only as deep as one beat is wide.
  const std::uint64_t inputs = record.elements / (timing == Timing::reduce ? record.results : 1);
  const std::uint64_t levels = tree_levels(std::min(inputs, width_.value() / record.bits));
  return {{last_beat.until + latency_ + levels * level_latency_, last_beat.cause}};
}

}  // namespace hdcsim
