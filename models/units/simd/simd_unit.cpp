#include "models/units/simd/simd_unit.hpp"

#include <utility>

namespace hdcsim {

Declarations simd_unit() {
  // clang-format off
  Declarations block{.title = "SIMD unit", .place = 30, .parameters = {
    integer_parameter("simd.width_bits", 512, 8, 1 << 20, "bits", "What a pipe takes in one beat."),
    boolean_parameter("simd.split_pipes", true, "Integer, float, special and permute work each have a pipe; otherwise they share one."),
    integer_parameter("simd.pipes", 1, 1, 64, "pipes", "Of each kind. An instruction takes the one that is free first."),
    cycles_parameter("simd.integer.interval", 1, "Between beats of integer, logic, compare, merge and hypervector work."),
    cycles_parameter("simd.integer.latency", 2, "From its last beat to its result."),
    choice_parameter("simd.multiply_pipe", {"integer", "float"}, "Which takes integer products, at the integer pipe's interval and latency."),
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
  }, .counters = {
    {"simd.busy_cycles", "cycles", "In which a pipe that is not split was occupied."},
    {"simd.integer.busy_cycles", "cycles", "In which an integer pipe was occupied."},
    {"simd.float.busy_cycles", "cycles", "In which a float pipe was occupied."},
    {"simd.special.busy_cycles", "cycles", "In which a special pipe was occupied."},
    {"simd.permute.busy_cycles", "cycles", "In which a permute pipe was occupied."},
    {"simd.bits", "bits", "Of data that went through the pipes."},
    {"flags.extra_passes", "passes", "Made because the flags in use did not fit in the flag registers."},
  }, .causes = {
    {"simd_busy", "waited for a SIMD pipe to be free"},
    {"simd_latency", "waited for a SIMD result"},
    {"flags", "waited for a flag register, or made extra passes because it has too few"},
  }, .work = Work::arithmetic, .ideals = {
    {.name = "simd", .description = "Pipes and a tree that take any operand in one beat; one-cycle pipes",
     .signs = {"simd.bits", "reduction.bits"}, .fastest = {"simd."}, .largest = {"simd.width_bits"}, .chosen = {"simd.split_pipes=true"}},
    {.name = "flags", .description = "Enough flag registers, written in one cycle",
     .signs = {"simd.bits"}, .fastest = {"flags."}, .largest = {"flags.count", "flags.bits"}},
  }, .costs = {{"simd", describe_simd}}, .in_core = build_unit<SimdUnit>};
  // clang-format on
  for (const SimdKind& kind : kSimdKinds)
    block.counters.push_back({kind.counter(), "bits", "Those of " + std::string(kind.what) + "."});
  return block;
}

SimdUnit::SimdUnit(const sc_core::sc_module_name& name, const Context& context)
    : Unit(name, context) {
  const bool split = integer("simd.split_pipes") != 0;
  for (const SimdKind& kind : kSimdKinds) {
    if (const std::uint64_t steps = emulated_steps(kind.work, context.architecture)) {
      stages_.push_back(stage(SimdWork::integer).emulating(steps, counter("core.emulated_steps")));
      continue;
    }
    const std::string key = "simd." + std::string(kind.pipe);
    const std::string unit = !split ? "simd"
                             : kind.work == SimdWork::multiply
                                 ? "simd." + choice("simd.multiply_pipe")
                                 : key;
    PipeGroup& pipes =
        pipes_.try_emplace(unit, integer("simd.pipes"), context_.statistics, unit).first->second;
    stages_.emplace_back(pipes, integer("simd.width_bits"), integer(key + ".interval"),
                         integer(key + ".latency"), counter("simd.bits"), counter(kind.counter()));
  }
}

void SimdUnit::add_routes(Routes& routes) {
  using enum SimdWork;
  const auto add = [&](std::initializer_list<std::string_view> classes, SimdWork work,
                       auto execute) {
    Route route{.gate = &free(work), .shared = uses_crossbar(work), .execute = execute};
    if (switch_cycles_ > 0)
      route.execute = after_switch(route.execute, work, routes.thread_changes);
    routes.add(classes, route);
  };
  const auto add_lanes = [&](std::string_view name, SimdWork work) {
    add({name}, work,
        [&used = stage(work), cause = latency_cause_](const Record& record, Cycle start,
                                                      ThreadState&) {
          return Wait{used.stream(record.total_bits(), 1, start), cause};
        });
  };
  for (const SimdKind& kind : kSimdKinds) {
    if (kind.work != permute) add_lanes("simd_" + std::string(kind.name), kind.work);
  }
  add_lanes("simd_merge", logic);
  add({"simd_scale"}, integer, [this](const Record& record, Cycle start, ThreadState&) {
    const Operand& weight = record.instruction->operands[2];
    const bool shifts = weight.kind == Operand::Kind::immediate &&
                        (std::has_single_bit(weight.value) || std::has_single_bit(-weight.value));
    return Wait{stream(shifts ? integer : multiply, record.total_bits(), 1, start), latency_cause_};
  });
  add({"compare", "flag"}, integer, std::bind_front(&SimdUnit::write_flags, this));
  add({"permute"}, permute, [this](const Record& record, Cycle start, ThreadState&) {
    return Wait{stream(permute, record.total_bits(), 1, start), latency_cause_};
  });
  add({"permute_network"}, permute, [this](const Record& record, Cycle start, ThreadState&) {
    // Any permutation of n beats needs about log2(n) trips through a network one beat wide.
    const std::uint64_t beats = stage(permute).beats(record.total_bits());
    const std::uint64_t trips = std::max<std::uint64_t>(tree_levels(beats), 1);
    return Wait{stream(permute, record.total_bits(), trips, start), latency_cause_};
  });
}

// After another thread's work no operand is left over, and reading three floats takes longer.
Route::Execute SimdUnit::after_switch(const Route::Execute& execute, SimdWork work,
                                      const std::uint64_t& changes) {
  return [this, execute, work, &changes](const Record& record, Cycle start, ThreadState& thread) {
    const bool cold = std::exchange(thread_changes_, changes) != changes;
    if (cold && work == SimdWork::float_multiply &&
        record.instruction->operands[3].is(File::vector))
      start = stage(work).stall(start, switch_cycles_);
    return execute(record, start, thread);
  };
}

Cycle SimdUnit::stream(SimdWork work, std::uint64_t bits, std::uint64_t times, Cycle start) {
  SimdStage& used = stage(work);
  const Cycle ready = used.stream(bits, times, start);
  if (!uses_crossbar(work)) return ready;
  return std::max(
      ready, crossbar_->pass(used.beats(bits) * times * crossbar_passes_, start) + used.latency());
}

Wait SimdUnit::write_flags(const Record& record, Cycle start, ThreadState& thread) {
  SimdStage& used = stage(SimdWork::integer);
  const Cycle last_beat = used.stream(record.total_bits(), 1, start) - used.latency();
  // Flags that do not fit are made and used a part at a time, while the thread waits.
  const std::uint64_t passes =
      std::max<std::uint64_t>(flag_bits_.up(std::uint64_t{record.elements} * flags_in_use_), 1);
  extra_flag_passes_ += passes - 1;
  const Cycle ready = last_beat + passes * flag_latency_;
  if (passes > 1) thread.hold = ready - flag_latency_ + 1;
  return {ready, flags_cause_};
}

}  // namespace hdcsim
