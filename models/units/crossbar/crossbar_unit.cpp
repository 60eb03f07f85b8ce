// Arrays that hold a matrix of integers, and multiply vectors by it in place.
#include "models/kernel/holdings.hpp"
#include "models/physical/bill.hpp"
#include "models/physical/in_memory_array.hpp"
#include "models/units/load_store/load_store_unit.hpp"
#include "models/units/simd/simd_unit.hpp"

namespace hdcsim {
namespace {

/// With no crossbar the core loads each row of weights, and multiplies it on the SIMD pipes.
class ProductByCore : public Unit {
 public:
  using Unit::Unit;

  void add_routes(Routes& routes) override {
    const auto name = [this](const Record& record, Cycle start, ThreadState& thread) {
      return prepare(NamedTable::note(record, thread), record.elements, start, thread);
    };
    const auto project = [this](const Record& record, Cycle start, ThreadState& thread) {
      const NamedTable& weights = NamedTable::in(record.instruction->operands[2], thread);
      return multiply(record, weights, load(record.access, start).until, thread);
    };
    routes.add({"name_weights"}, {.shared = true, .execute = name});
    routes.add({"project"}, {.gate = &free(), .shared = true, .execute = project});
  }

 protected:
  Wait load(const Access& access, Cycle start) {
    return memory_->access(access, AccessKind::load, start, nullptr, nullptr);
  }

  Cause cause_ = cause_named("crossbar");

 private:
  [[nodiscard]] virtual const Wait& free() const { return simd_->free(SimdWork::multiply); }

  virtual Wait prepare(const NamedTable& /*weights*/, std::uint64_t /*columns*/, Cycle start,
                       ThreadState& /*thread*/) {
    return {start + 1, cause_};
  }

  virtual Wait multiply(const Record& record, const NamedTable& weights, Cycle start,
                        ThreadState& /*thread*/) {
    Wait done{simd_->stream(SimdWork::multiply, record.total_bits(), weights.rows, start), cause_};
    done.extend(load(weights.place, start));
    return done;
  }

  Link<LoadStoreInterface> memory_{"memory"};
  Link<SimdInterface> simd_{"simd"};
};

class CrossbarUnit : public ProductByCore {
 public:
  using ProductByCore::ProductByCore;

  void begin_launch(const LaunchSource& /*source*/) override { matrices_.begin_launch(); }

 private:
  [[nodiscard]] const Wait& free() const override { return pipe_.free(); }

  /// Blocks the size of an array. Each slice of a weight's bits has a column of its own.
  [[nodiscard]] std::uint64_t blocks_of(const NamedTable& weights, std::uint64_t columns) const {
    return rows_.up(weights.rows) * columns_.up(columns * cell_bits_.up(weights.bits));
  }

  Wait prepare(const NamedTable& weights, std::uint64_t columns, Cycle start,
               ThreadState& thread) override {
    if (!matrices_.fits(blocks_of(weights, columns))) return {start + 1, cause_};
    return program(weights, columns, start, thread);
  }

  Wait program(const NamedTable& weights, std::uint64_t columns, Cycle start, ThreadState& thread) {
    if (matrices_.holds(weights.place, thread)) return {start + 1, cause_};
    const std::uint64_t slices = columns * cell_bits_.up(weights.bits);
    matrices_.take(weights.place, thread, blocks_of(weights, columns));
    cells_written_ += weights.rows * slices;
    start = std::max(start, free().until);
    Wait written{start + arrays_.up(weights.rows * columns_.up(slices)) * write_cycles_, cause_};
    written.extend(load(weights.place, start));
    pipe_.occupy(start, written.until - start);
    return written;
  }

  Wait multiply(const Record& record, const NamedTable& weights, Cycle start,
                ThreadState& thread) override {
    program(weights, record.elements, start, thread);
    const std::uint64_t blocks = blocks_of(weights, record.elements);
    const std::uint64_t reads = input_bits_.up(record.results);
    reads_ += blocks * reads;
    register_bits_ += record.total_bits();
    const Cycle cycles = arrays_.up(blocks) * reads * interval_;
    return {pipe_.occupy(start, cycles) + cycles, cause_};
  }

  Pipe pipe_{add_unit("crossbar"), cause_};
  Divisor rows_{integer("crossbar.rows")};
  Divisor columns_{integer("crossbar.columns")};
  Divisor arrays_{integer("crossbar.arrays")};
  Holdings matrices_{context_, arrays_.value() * integer("crossbar.depth")};
  Divisor input_bits_{integer("crossbar.input_bits")};
  Divisor cell_bits_{integer("crossbar.cell_bits")};
  Cycle interval_ = integer("crossbar.interval");
  Cycle write_cycles_ = integer("crossbar.write_cycles");
  std::uint64_t& reads_ = counter("crossbar.reads");
  std::uint64_t& cells_written_ = counter("crossbar.cells_written");
  std::uint64_t& register_bits_ = counter("core.unit_bits");
};

void describe_crossbar(Bill& bill) {
  if (bill.is("crossbar.kind", "none")) return;
  const InMemoryArray array(bill, {bill.architecture.choice("crossbar.kind"),
                                   bill.size("crossbar.rows"), bill.size("crossbar.columns"),
                                   bill.size("crossbar.depth"), bill.size("crossbar.input_bits"),
                                   bill.size("crossbar.cell_bits"), bill.size("am.adc_bits")});
  bill.in_each_core(bill.size("crossbar.arrays") * array +
                    bill.within("crossbar.interval", {}, 0, array.nanoseconds) +
                    bill.within("crossbar.write_cycles", {}, 0, array.write_nanoseconds));
  bill.charge("crossbar.reads", array.picojoules);
  bill.charge("crossbar.cells_written", array.write_picojoules);
}

std::unique_ptr<Unit> build_crossbar(const char* name, const Context& context) {
  if (context.architecture.choice("crossbar.kind") == "none")
    return build_unit<ProductByCore>(name, context);
  return build_unit<CrossbarUnit>(name, context);
}

}  // namespace

Declarations crossbar_unit() {
  // clang-format off
  return {.title = "Crossbar", .place = 56, .parameters = {
    choice_parameter("crossbar.kind", {"none", "digital", "sram", "pcm"}, "SRAM cells with adder trees; SRAM cells that sum charge; or phase-change cells. The last two have the converters of `am.adc_bits`, and the last the noise of `am.noise`."),
    integer_parameter("crossbar.rows", 256, 1, 4096, "inputs", "That a column sums in one read."),
    integer_parameter("crossbar.columns", 256, 1, 65536, "columns", "Of an array, each with a converter or an adder tree."),
    integer_parameter("crossbar.arrays", 1, 1, 65536, "arrays", "That work at once."),
    integer_parameter("crossbar.depth", 64, 1, 65536, "blocks", "Of weights that take turns in each array. A matrix that does not fit is written again for each product."),
    integer_parameter("crossbar.input_bits", 1, 1, 8, "bits", "Of each input, in one read."),
    integer_parameter("crossbar.cell_bits", 1, 1, 8, "bits", "Of a weight, in one column."),
    cycles_parameter("crossbar.interval", 32, "Of a read."),
    cycles_parameter("crossbar.write_cycles", 1, "To write a row of an array."),
  }, .counters = {
    {"crossbar.busy_cycles", "cycles", "In which a crossbar was occupied."},
    {"crossbar.reads", "reads", "Of one array."},
    {"crossbar.cells_written", "cells", "Each a slice of a weight."},
  }, .causes = {
    {"crossbar", "waited for the crossbar or its result"},
  }, .work = Work::arithmetic, .ideals = {
    {.name = "crossbar", .description = "Arrays for every block, that read and write in a cycle", .signs = {"crossbar.reads"},
     .fastest = {"crossbar."}, .largest = {"crossbar.arrays"}},
  }, .costs = {{"crossbar", describe_crossbar}}, .in_core = build_crossbar};
  // clang-format on
}

}  // namespace hdcsim
