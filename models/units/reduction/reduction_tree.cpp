// The adder tree that turns many lanes or bits into few values.
#include <cmath>

#include "models/physical/bill.hpp"
#include "models/units/load_store/load_store_unit.hpp"
#include "models/units/simd/simd_unit.hpp"

namespace hdcsim {
namespace {

class ReductionTree : public Unit {
 public:
  using Unit::Unit;

  void add_routes(Routes& routes) override;

 private:
  /// Sums `vectors` vectors, `inputs` elements at a time. Their last beat is there at `data`.
  Wait sum(const Record& record, std::uint64_t vectors, std::uint64_t inputs, Cycle start,
           const Wait& data = {});

  Link<SimdInterface> multipliers_{"multipliers"};
  Link<LoadStoreInterface> memory_{"memory"};
  Link<SharedInterface> crossbar_{"crossbar"};
  Cause cause_ = cause_named("reduction");
  Pipe pipe_{add_unit("reduction"), cause_};
  Divisor width_{integer("simd.width_bits")};
  Cycle interval_ = integer("reduction.interval");
  Cycle latency_ = integer("reduction.latency");
  Cycle level_latency_ = integer("reduction.level_latency");
  std::uint64_t crossbar_passes_ = integer("reduction.crossbar_passes");
  std::uint64_t& bits_ = counter("reduction.bits");
};

void describe_tree(Bill& bill) {
  constexpr double kLaneBits = 32;
  const double lanes = bill.size("simd.width_bits") / kLaneBits;
  const double passes = bill.size("reduction.crossbar_passes");
  const double levels = std::max(std::log2(lanes), 1.0);
  const double cycles =
      bill.size("reduction.latency") + levels * bill.size("reduction.level_latency");
  // A lane may hold single bits, which are counted first. Sums stay in carry-save form to the root.
  const Circuit leaf = bill.xors(kLaneBits).then(bill.popcount(kLaneBits));
  const Circuit node = bill.full_adders(kLaneBits).then(bill.full_adders(kLaneBits));
  const double path =
      leaf.nanoseconds + levels * node.nanoseconds + bill.adder(kLaneBits).nanoseconds;
  const Circuit lane =
      bill.within(cycles, "reduction.latency", (leaf + node).taking(path), kLaneBits / levels);
  const Circuit way = bill.wires(2 * kLaneBits, passes > 0 ? bill.cluster_mm : 0);
  bill.charge("reduction.bits", (lane.picojoules + way.picojoules) / kLaneBits);
  const Circuit tree =
      std::max(lanes / bill.size("reduction.interval"), std::min(lanes, 1.0)) * lane +
      bill.within("reduction.interval", bill.counter(4), 0);
  passes == 0 ? bill.in_each_core(tree) : bill.in_each_cluster(1 / passes * (tree + lanes * way));
}

void ReductionTree::add_routes(Routes& routes) {
  const auto add = [&](std::string_view name, bool shared, auto execute) {
    routes.add({name}, {.gate = &pipe_.free(), .shared = shared, .execute = execute});
  };
  const bool shared = crossbar_passes_ > 0;
  for (const auto& [name, work] : {std::pair{"reduce", SimdWork::integer},
                                   {"reduce_product", SimdWork::multiply},
                                   {"reduce_float", SimdWork::floating}}) {
    // A core that lacks the logic works through the lanes in its pipes.
    const bool lacks = emulated_steps(work, context_.architecture) > 0;
    add(name, shared, [this, lacks, of = work](const Record& record, Cycle start, ThreadState&) {
      const Cycle steps = lacks ? multipliers_->stream(of, record.total_bits(), 1, start) : 0;
      return sum(record, 1, record.elements / record.results, start, {steps, cause_});
    });
  }
  add("count_bits", shared, [this](const Record& record, Cycle start, ThreadState&) {
    return sum(record, 1, record.elements, start);
  });
  add("dot", shared, [this](const Record& record, Cycle start, ThreadState&) {
    const bool signs = record.instruction->operands[2].is(File::hyper);
    const Cycle products = multipliers_->stream(signs ? SimdWork::integer : SimdWork::multiply,
                                                record.total_bits(), 1, start);
    return sum(record, 1, record.elements, start, {products, cause_});
  });
  if (choice("am.kind") != "none") return;
  add("search", true, [this](const Record& record, Cycle start, ThreadState&) {
    const Wait loaded = memory_->access(record.access, AccessKind::load, start, nullptr, nullptr);
    return sum(record, record.results, record.elements, start, loaded);
  });
}

Wait ReductionTree::sum(const Record& record, std::uint64_t vectors, std::uint64_t inputs,
                        Cycle start, const Wait& data) {
  const std::uint64_t beats = width_.up(record.total_bits()) * vectors;
  bits_ += record.total_bits() * vectors;

  // The last beat enters when the tree has had time for the others, and its data has arrived.
  Wait last_beat{pipe_.occupy(start, beats * interval_) + (beats - 1) * interval_, cause_};
  last_beat.extend(data);
  if (crossbar_passes_ > 0)
    last_beat.extend({crossbar_->pass(beats * crossbar_passes_, start), cause_});

  // Beats are summed as they arrive, so the tree is only as deep as one beat is wide.
  const std::uint64_t levels = tree_levels(std::min(inputs, width_.value() / record.bits));
  return {last_beat.until + latency_ + levels * level_latency_, last_beat.cause};
}

}  // namespace

Declarations reduction_unit() {
  // clang-format off
  return {.title = "Reduction tree", .place = 40, .parameters = {
    cycles_parameter("reduction.interval", 1, "Between beats, which are as wide as the SIMD unit's."),
    cycles_parameter("reduction.latency", 2, "From the last beat to the result, besides the levels."),
    cycles_parameter("reduction.level_latency", 1, "For each level of the tree.", 0),
    integer_parameter("reduction.crossbar_passes", 0, 0, 1024, "passes", "Of the cluster's shared-memory crossbar, for each beat; 0 if the core has its own tree."),
  }, .counters = {
    {"reduction.busy_cycles", "cycles", "In which a tree was occupied."},
    {"reduction.bits", "bits", "Of data that went into the trees."},
  }, .causes = {
    {"reduction", "waited for the reduction tree or its result"},
  }, .work = Work::arithmetic, .ideals = {
    {.name = "reduction", .description = "A one-cycle tree in each core", .signs = {"reduction.bits"}, .fastest = {"reduction."}},
  }, .costs = {{"reduction", describe_tree}}, .in_core = build_unit<ReductionTree>};
  // clang-format on
}

}  // namespace hdcsim
