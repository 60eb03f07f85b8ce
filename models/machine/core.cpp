// Setting a core up: its parameters, its routes to the units, and each launch.
#include "models/machine/core.hpp"

#include "models/kernel/declarations.hpp"

namespace hdcsim {
namespace {

constexpr Wait kAlwaysOpen;

}  // namespace

Declarations core_declarations() {
  // clang-format off
  return {"Core", {
    integer_parameter("core.issue_width", 2, 1, 64, "instructions", "That may issue in a cycle, from one thread or several."),
    integer_parameter("core.thread_slots", 4, 1, 4096, "threads", "That the core holds at once. More take turns."),
    integer_parameter("core.register_bytes", 256 << 10, 1, 1LL << 40, "bytes", "For vector, hypervector, counter and tile registers, divided among the threads in the slots."),
    choice_parameter("core.policy", {"fair", "greedy"}, "Of the threads that could issue, the one that has gone longest without; `greedy` first tries the one that issued last."),
    cycles_parameter("core.branch_penalty", 2, "Lost by a thread after a taken branch.", 0),
    integer_parameter("core.time_slice", 100'000, 1, 1e15, "cycles", "After which a thread gives up its slot, if another has none."),
    cycles_parameter("core.swap_latency", 20, "To put a thread back into a slot, besides moving its state.", 0),
    cycles_parameter("scalar.latency", 1, "Of integer and logic instructions."),
    cycles_parameter("scalar.multiply_latency", 3, "Of integer multiplies and `rand`."),
    cycles_parameter("scalar.float_latency", 4, "Of float instructions."),
    cycles_parameter("scalar.divide_latency", 16, "Of division, modulo and square root."),
  }, {
    {"core.spilled_bytes", "bytes", "Of register state moved because it does not fit."},
    {"core.swaps", "threads", "Put back into a slot."},
  }};
  // clang-format on
}

Core::Core(const sc_core::sc_module_name& name, const Context& context, std::uint32_t number)
    : sc_module(name),
      context_(context),
      number_(number),
      observed_(!context.options.observers.empty()),
      issue_width_(context.architecture.integer("core.issue_width")),
      issued_(issue_width_),
      exposures_(context.options.run_ahead ? 0 : 1),
      slots_(context.architecture.integer("core.thread_slots"),
             context.architecture.choice("core.policy") == "greedy"),
      cycle_limit_(std::min(context.options.max_cycles, context.clock.last_cycle())),
      branch_penalty_(context.architecture.integer("core.branch_penalty")),
      time_slice_(context.architecture.integer("core.time_slice")),
      swap_latency_(context.architecture.integer("core.swap_latency")),
      register_bytes_(context.architecture.integer("core.register_bytes")),
      spilled_bytes_(context.statistics.counter("core.spilled_bytes")),
      swaps_(context.statistics.counter("core.swaps")) {
  context.clock.attach(number, *this);
}

void Core::end_of_elaboration() {
  using enum Timing;
  using Path = Route::Path;
  const auto route = [this](Timing timing) -> Route& {
    return routes_[static_cast<std::size_t>(timing)];
  };
  const auto send = [&](ExecutionUnit* unit, Path path, std::initializer_list<Timing> classes) {
    for (const Timing timing : classes) {
      SimdStage* stage = unit == simd[0] ? simd->plain_stage(timing) : nullptr;
      route(timing) = {.gate = &unit->gate(timing),
                       .unit = unit,
                       .stage = stage,
                       .path = stage != nullptr ? Path::stream : path,
                       .shared = unit->is_shared(timing),
                       .is_access = path == Path::access,
                       .is_tile = timing >= tile_control};
    }
  };
  routes_.fill({.gate = &kAlwaysOpen});
  send(simd[0], Path::unit,
       {simd_integer, simd_float, simd_special, simd_merge, compare, flag, permute,
        permute_network});
  send(reduction[0], Path::unit, {reduce, count_bits, dot, search});
  send(tile[0], Path::unit, {tile_control, tile_clear, tile_move});
  send(tile[0], Path::multiply, {tile_multiply});
  send(load_store[0], Path::access,
       {load, store, atomic, atomic_count, atomic_swap, atomic_float, tile_load, tile_store});
  retry_route_ = route(atomic);
  retry_route_.path = Path::retry;

  const auto takes = [&](Timing timing, std::string_view key) {
    route(timing) = {.gate = &kAlwaysOpen,
                     .latency = static_cast<std::uint32_t>(context_.architecture.integer(key))};
  };
  takes(scalar, "scalar.latency");
  takes(scalar_multiply, "scalar.multiply_latency");
  takes(scalar_float, "scalar.float_latency");
  takes(scalar_divide, "scalar.divide_latency");
  route(Timing::branch) = {.gate = &kAlwaysOpen, .path = Path::branch};
  route(Timing::dma) = {.gate = &kAlwaysOpen, .path = Path::transfer, .shared = true};
  for (const Timing timing : {halt, Timing::barrier, dma_wait})
    route(timing) = {.gate = &kAlwaysOpen, .path = Path::stop, .shared = true};
  queues_multiplies_ = tile->queues();
  pays_for_switches_ = simd->pays_for_switches();
}

void Core::begin_launch(const LaunchSource& source, const std::uint64_t& groups_finished) {
  launch_ = &source;
  groups_finished_ = &groups_finished;
  simd->set_flags_in_use(source.kernel.used(File::flag));
  load_store->set_overflow(source.kernel.shared_bytes >
                           context_.architecture.integer("shared.bytes"));
}

void Core::end_launch(Cycle end) {
  const Cycle drained = std::max(drained_, accounted_);
  context_.statistics[Cause::drain] += drained - accounted_;
  context_.statistics[Cause::idle] += end - drained;
  accounted_ = end;
  issued_ = issue_width_;
}

}  // namespace hdcsim
