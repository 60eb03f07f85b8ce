// Setting a core up: its parameters, its routes to the units, and each launch.
#include "models/machine/core.hpp"

#include <fmt/core.h>

#include "models/physical/bill.hpp"

namespace hdcsim {
namespace {

Cost core_cost(const Bill& bill) {
  constexpr double kScalarBytes = 8 * describe(File::scalar).count;
  const double threads = bill.size("core.thread_slots") * bill.sram_area(kScalarBytes);
  return {bill.instructions() * bill.price("energy.instruction"),
          bill.cores * (bill.size("core.issue_width") * bill.price("area.issue_slot") + threads) +
              bill.clusters * bill.queue_area(bill.size("cluster.groups"))};
}

Cost registers_cost(const Bill& bill) {
  // A DMA transfer counts at both of its ends, and in no register.
  const double accessed = std::max(
      0.0, bill.count("shared.bytes") + bill.count("global.bytes") - 2 * bill.count("dma.bytes"));
  // SIMD work reads two operands and writes one; everything else passes through once.
  const double bytes = (3 * bill.count("simd.bits") + bill.count("reduction.bits")) / 8 +
                       bill.count("core.spilled_bytes") + accessed;
  const double flag_bits =
      bill.size("core.thread_slots") * bill.size("flags.count") * bill.size("flags.bits");
  return {bytes / Bill::kWordBytes * bill.price("energy.register"),
          bill.cores * (bill.sram_area(bill.size("core.register_bytes")) +
                        flag_bits * bill.price("area.register_bit"))};
}

}  // namespace

Declarations core_declarations() {
  // clang-format off
  return {.title = "Core", .place = 20, .parameters = {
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
  }, .counters = {
    {"core.spilled_bytes", "bytes", "Of register state moved because it does not fit."},
    {"core.swaps", "threads", "Put back into a slot."},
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
     .fastest = {"scalar.", "core.branch_penalty"}, .largest = {"core.issue_width"}},
    {.name = "registers", .description = "Room for every thread's state",
     .signs = {"core.spilled_bytes"}, .largest = {"core.register_bytes"}},
  }, .costs = {{"core", core_cost}, {"registers", registers_cost}}};
  // clang-format on
}

Core::Core(const sc_core::sc_module_name& name, const Context& context, const Units& common)
    : Block(name, context),
      routes_({.execute = [this](const Record& record, Cycle,
                                 ThreadState&) { return refuse(record); }}),
      common_(common) {
  context_.clock.attach(number(), *this);
  for (const Declarations& block : all_declarations()) {
    if (block.in_core == nullptr) continue;
    if (auto unit = block.in_core(block.name.c_str(), context_)) units_.push_back(std::move(unit));
  }
}

void Core::end_of_elaboration() {
  add_own_routes();
  for (const auto& unit : units_) unit->add_routes(routes_);
  for (const auto& unit : common_) unit->add_routes(routes_);
}

void Core::add_own_routes() {
  const Architecture& architecture = context_.architecture;
  const auto add_scalar = [&](std::string_view name, std::string_view latency_key) {
    const Wait later{architecture.integer(latency_key), cause_named("scalar")};
    routes_.add({name}, {.execute = [later](const Record&, Cycle cycle, ThreadState&) {
                  return Wait{cycle + later.until, later.cause};
                }});
  };
  add_scalar("scalar", "scalar.latency");
  add_scalar("scalar_multiply", "scalar.multiply_latency");
  add_scalar("scalar_float", "scalar.float_latency");
  add_scalar("scalar_divide", "scalar.divide_latency");

  const Wait penalty{architecture.integer("core.branch_penalty"), cause_named("branch")};
  const auto branch = [penalty](const Record& record, Cycle cycle, ThreadState& thread) {
    thread.hold = cycle + 1 + (record.taken ? penalty.until : 0);
    return Wait{cycle + 1, penalty.cause};
  };
  routes_.add({"branch"}, {.execute = branch});

  const auto halt = [this](const Record&, Cycle, ThreadState& state) {
    auto& thread = static_cast<HardwareThread&>(state);
    thread.halted = true;
    retire(thread);
    return Wait{};
  };
  routes_.add({"halt"}, {.shared = true, .parks = true, .execute = halt});
}

Wait Core::refuse(const Record& record) const {
  throw InputError(
      fmt::format("no unit of '{}' takes instructions of the class '{}', such as\n  {}",
                  context_.architecture.name, name_of(record.instruction->timing),
                  launch_->program.source_of(*record.instruction)));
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
