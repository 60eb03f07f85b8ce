// Setting a core up: its parameters, its routes to the units, and each launch.
#include "models/machine/core.hpp"

#include <fmt/core.h>

#include "models/units/simd/simd_work.hpp"

namespace hdcsim {

Declarations core_declarations() {
  // clang-format off
  return {.title = "Core", .place = 20, .parameters = {
    integer_parameter("core.issue_width", 2, 1, 64, "instructions", "That may issue in a cycle, from one thread or several."),
    integer_parameter("core.thread_slots", 4, 1, 4096, "threads", "That the core holds at once. More take turns."),
    integer_parameter("core.register_bytes", 256 << 10, 1, 1LL << 40, "bytes", "For vector, hypervector, counter and tile registers, divided among the threads in the slots."),
    choice_parameter("core.policy", {"fair", "greedy"}, "Of the threads that could issue, the one that has gone longest without; `greedy` first tries the one that issued last."),
    cycles_parameter("core.branch_penalty", 2, "Lost by a thread after a taken branch.", 0),
    cycles_parameter("core.compare_latency", 0, "From the operands of a conditional branch until it can issue.", 0),
    cycles_parameter("core.guard_latency", 0, "From a flag register until an instruction that it masks, or a branch on it, can issue.", 0),
    integer_parameter("core.time_slice", 100'000, 1, 1e15, "cycles", "After which a thread gives up its slot, if another has none."),
    cycles_parameter("core.swap_latency", 20, "To put a thread back into a slot, besides moving its state.", 0),
    boolean_parameter("core.has_multiplier", true, "For integers, scalar and SIMD. What a core lacks, it does in many integer steps."),
    boolean_parameter("core.has_floats", true, "The scalar float unit and the float pipes."),
    boolean_parameter("core.has_special", true, "The scalar divider and the special pipes."),
    boolean_parameter("core.has_generator", true, "Of random vectors."),
    cycles_parameter("scalar.latency", 1, "Of integer and logic instructions."),
    cycles_parameter("scalar.multiply_latency", 3, "Of integer multiplies and `rand`."),
    cycles_parameter("scalar.float_latency", 4, "Of float instructions."),
    cycles_parameter("scalar.divide_latency", 16, "Of division, modulo and square root."),
  }, .counters = {
    {"core.spilled_bytes", "bytes", "Of register state moved because it does not fit."},
    {"core.unit_bits", "bits", "Of registers that the encoder, the associative memory and the crossbar read or wrote."},
    {"core.swaps", "threads", "Put back into a slot."},
    {"core.emulated_steps", "steps", "Of integer work that stood in for logic which the core lacks."},
    {"scalar.operations", "operations", "Of integer and logic work."},
    {"scalar.multiplies", "operations", "Of the integer multiplier."},
    {"scalar.float_operations", "operations", "Of the float unit."},
    {"scalar.divisions", "operations", "Of the divider."},
  }, .causes = {
    {"issue", "issued at least one instruction"},
    {"scalar", "waited for a scalar result"},
    {"branch", "waited after a taken branch"},
    {"spill", "moved register state that does not fit in its register file", 1000},
    {"swap", "waited for a thread to be moved into a slot", 1000},
    {"drain", "had no thread left, but work in flight", 1000},
    {"idle", "had nothing to do", 1000},
  }, .ideals = {
    {.name = "issue", .description = "The widest issue, one-cycle scalar units and free branches",
     .fastest = {"scalar.", "core.branch_penalty", "core.compare_latency", "core.guard_latency"}, .largest = {"core.issue_width"}},
    {.name = "registers", .description = "Room for every thread's state",
     .signs = {"core.spilled_bytes"}, .largest = {"core.register_bytes"}},
  }, .costs = {{"core", describe_core}, {"registers", describe_registers}},
  .idealisations = {{{"core.time_slice"}, "A shorter one takes no more logic."},
                    {{"core.policy"}, "Either can be the faster, and they take about the same logic."}}};
  // clang-format on
}

Core::Core(const sc_core::sc_module_name& name, const Context& context, const Units& common)
    : Block(name, context),
      routes_({.execute = [](const Record& record, Cycle, ThreadState&) -> Wait {
        throw Unfit(fmt::format("no unit takes instructions of the class '{}'",
                                name_of(record.instruction->timing)));
      }}),
      common_(common) {
  for (const Declarations& block : all_declarations()) {
    if (block.in_core == nullptr) continue;
    if (auto unit = block.in_core(block.name.c_str(), context_)) units_.push_back(std::move(unit));
  }
}

void Core::end_of_elaboration() {
  observed_ = !context_.options.observers.empty() || !context_.write_watchers.empty();
  add_own_routes();
  for (const auto& unit : units_) unit->add_routes(routes_);
  for (const auto& unit : common_) unit->add_routes(routes_);
}

void Core::add_own_routes() {
  const Architecture& architecture = context_.architecture;
  const auto add_scalar = [&](std::string_view name, const char* latency_key, const char* counted,
                              SimdWork work) {
    const Cause cause = cause_named("scalar");
    const std::uint64_t steps = emulated_steps(work, architecture);
    if (steps == 0) {
      const auto execute = [latency = integer(latency_key), cause, &count = counter(counted)](
                               const Record&, Cycle cycle, ThreadState&) {
        ++count;
        return Wait{cycle + latency, cause};
      };
      return routes_.add({name}, {.execute = execute});
    }
    const auto emulate = [steps, cycles = steps * integer("scalar.latency"), cause,
                          &all = counter("scalar.operations"),
                          &emulated = counter("core.emulated_steps")](const Record&, Cycle cycle,
                                                                      ThreadState& thread) {
      all += steps;
      emulated += steps;
      thread.hold = cycle + cycles;
      return Wait{thread.hold, cause};
    };
    routes_.add({name}, {.execute = emulate});
  };
  add_scalar("scalar", "scalar.latency", "scalar.operations", SimdWork::integer);
  add_scalar("scalar_multiply", "scalar.multiply_latency", "scalar.multiplies", SimdWork::multiply);
  add_scalar("scalar_float", "scalar.float_latency", "scalar.float_operations", SimdWork::floating);
  add_scalar("scalar_divide", "scalar.divide_latency", "scalar.divisions", SimdWork::special);

  move_state_ = {.gate = &state_port_->free(),
                 .shared = true,
                 .repeats = true,
                 .keeps_score = true,
                 .operands = [](const Instruction&, ThreadState&, Wait wait) { return wait; },
                 .execute = std::bind_front(&Core::move_state, this)};

  const Wait penalty{architecture.integer("core.branch_penalty"), cause_named("branch")};
  const auto branch = [penalty](const Record& record, Cycle cycle, ThreadState& thread) {
    thread.hold = cycle + 1 + (record.taken ? penalty.until : 0);
    return Wait{cycle + 1, penalty.cause};
  };
  Route branches{.execute = branch};
  if (const Cycle comparing = integer("core.compare_latency"); comparing + guard_latency_ > 0) {
    branches.operands = [this, comparing](const Instruction& next, ThreadState& thread, Wait wait) {
      Wait ready = thread.scoreboard.operands(next, {});
      if (next.control == Control::branch)
        ready.until += comparing + (next.operands[0].is(File::flag) ? guard_latency_ : 0);
      wait.extend(ready);
      return wait;
    };
  }
  routes_.add({"branch"}, branches);

  const auto sleep = [this](const Record& record, Cycle cycle, ThreadState& thread) {
    thread.hold = cycle + std::max(record.results, 1U);
    return Wait{thread.hold, idle_cause_};
  };
  routes_.add({"sleep"}, {.execute = sleep});

  const auto halt = [this](const Record&, Cycle, ThreadState& state) {
    auto& thread = static_cast<HardwareThread&>(state);
    thread.halted = true;
    retire(thread);
    return Wait{};
  };
  routes_.add({"halt"}, {.shared = true, .parks = true, .execute = halt});
}

void Core::begin_launch(const LaunchSource& source, const std::uint64_t& groups_finished) {
  launch_ = &source;
  groups_finished_ = &groups_finished;
  for (const auto& unit : units_) unit->begin_launch(source);
}

void Core::end_launch(Cycle end) {
  const Cycle drained = std::max(drained_, accounted_);
  context_.statistics[drain_cause_] += drained - accounted_;
  context_.statistics[idle_cause_] += end - drained;
  accounted_ = end;
  issued_ = issue_width_;
}

}  // namespace hdcsim
