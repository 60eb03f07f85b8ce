#include "models/units/simd/simd_unit.hpp"

#include <utility>

#include "models/kernel/declarations.hpp"

namespace hdcsim {

Declarations simd_declarations() {
  // clang-format off
  return {"SIMD unit", {
    integer_parameter("simd.width_bits", 512, 8, 1 << 20, "bits", "What a pipe takes in one beat."),
    boolean_parameter("simd.split_pipes", true, "Integer, float, special and permute work each have a pipe; otherwise they share one."),
    integer_parameter("simd.pipes", 1, 1, 64, "pipes", "Of each kind. An instruction takes the one that is free first."),
    cycles_parameter("simd.integer.interval", 1, "Between beats of integer, logic, compare, merge and hypervector work."),
    cycles_parameter("simd.integer.latency", 2, "From its last beat to its result."),
    cycles_parameter("simd.float.interval", 1, "Between beats of float arithmetic and conversion."),
    cycles_parameter("simd.float.latency", 4, "From its last beat to its result."),
    cycles_parameter("simd.float.switch_cycles", 0, "Extra for a `vfma` that follows another thread's work, and so must read all three operands.", 0),
    cycles_parameter("simd.special.interval", 4, "Between beats of division, square root, popcount and `vrand`."),
    cycles_parameter("simd.special.latency", 12, "From its last beat to its result."),
    cycles_parameter("simd.permute.interval", 1, "Between beats of lane moves and rotation."),
    cycles_parameter("simd.permute.latency", 3, "From its last beat to its result."),
    integer_parameter("simd.permute.crossbar_passes", 0, 0, 1024, "passes", "Of the cluster's shared-memory crossbar, for each beat; 0 if the core has its own."),
    integer_parameter("flags.count", 8, 1, 1024, "registers", "Physical flag registers for each thread."),
    integer_parameter("flags.bits", 16, 1, 1024, "bits", "In each of them."),
    cycles_parameter("flags.latency", 3, "From the last beat of a compare, or from flag logic, to its result."),
  }, {
    {"simd.busy_cycles", "cycles", "In which a pipe that is not split was occupied."},
    {"simd.integer.busy_cycles", "cycles", "In which an integer pipe was occupied."},
    {"simd.float.busy_cycles", "cycles", "In which a float pipe was occupied."},
    {"simd.special.busy_cycles", "cycles", "In which a special pipe was occupied."},
    {"simd.permute.busy_cycles", "cycles", "In which a permute pipe was occupied."},
    {"simd.bits", "bits", "Of data that went through the pipes."},
    {"flags.extra_passes", "passes", "Made because the flags in use did not fit in the flag registers."},
  }};
  // clang-format on
}

SimdUnit::SimdUnit(const sc_core::sc_module_name& name, const Context& context)
    : sc_module(name),
      crossbar_passes_(context.architecture.integer("simd.permute.crossbar_passes")),
      switch_cycles_(context.architecture.integer("simd.float.switch_cycles")),
      flag_bits_(context.architecture.integer("flags.count") *
                 context.architecture.integer("flags.bits")),
      flag_latency_(context.architecture.integer("flags.latency")),
      extra_flag_passes_(context.statistics.counter("flags.extra_passes")) {
  const Architecture& architecture = context.architecture;
  const bool split = architecture.boolean("simd.split_pipes");
  const auto add_stage = [&](const std::string& key, std::initializer_list<Timing> classes) {
    if (split || pipes_.empty())
      pipes_.emplace_back(architecture.integer("simd.pipes"), context.statistics,
                          split ? key : "simd");
    stages_.emplace_back(pipes_.back(), architecture.integer("simd.width_bits"),
                         architecture.integer(key + ".interval"),
                         architecture.integer(key + ".latency"),
                         context.statistics.counter("simd.bits"));
    for (const Timing timing : classes)
      by_class_[static_cast<std::size_t>(timing)] = &stages_.back();
  };
  using enum Timing;
  add_stage("simd.integer", {simd_integer, simd_merge, compare, flag});
  add_stage("simd.float", {simd_float});
  add_stage("simd.special", {simd_special});
  add_stage("simd.permute", {permute, permute_network});
}

bool SimdUnit::is_shared(Timing timing) const {
  return crossbar_passes_ > 0 && (timing == Timing::permute || timing == Timing::permute_network);
}

SimdStage* SimdUnit::plain_stage(Timing timing) {
  // With a price on switching threads, the unit must see every instruction to know what is cold.
  const bool plain = switch_cycles_ == 0 && !is_shared(timing) && timing != Timing::compare &&
                     timing != Timing::flag && timing != Timing::permute_network;
  return plain ? &stage(timing) : nullptr;
}

Cycle SimdUnit::stream(Timing timing, std::uint64_t bits, std::uint64_t times, Cycle start) {
  SimdStage& used = stage(timing);
  const Cycle ready = used.stream(bits, times, start);
  if (!is_shared(timing)) return ready;
  return std::max(
      ready, crossbar->pass(used.beats(bits) * times * crossbar_passes_, start) + used.latency());
}

Completion SimdUnit::execute(const Record& record, Cycle start) {
  const Timing timing = record.instruction->timing;
  // Any permutation of n beats needs about log2(n) trips through a network one beat wide.
  const std::uint64_t trips =
      timing == Timing::permute_network
          ? std::max<std::uint64_t>(tree_levels(stage(timing).beats(record.total_bits())), 1)
          : 1;
  if (std::exchange(operands_cold_, false) && timing == Timing::simd_float &&
      record.instruction->operands[3].is(File::vector)) {
    start = stage(timing).stall(start, switch_cycles_);
  }
  const Cycle ready = stream(timing, record.total_bits(), trips, start);

  if (timing == Timing::compare || timing == Timing::flag)
    return write_flags(record, ready - stage(timing).latency());
  return {{ready, Cause::simd_latency}};
}

Completion SimdUnit::write_flags(const Record& record, Cycle last_beat) {
  // Flags that do not fit are made and used a part at a time, while the thread waits.
  const std::uint64_t passes =
      std::max<std::uint64_t>(flag_bits_.up(std::uint64_t{record.elements} * flags_in_use_), 1);
  extra_flag_passes_ += passes - 1;
  const Cycle ready = last_beat + passes * flag_latency_;
  return {{ready, Cause::flags}, passes > 1 ? ready - flag_latency_ + 1 : 0};
}

}  // namespace hdcsim
