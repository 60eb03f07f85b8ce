#include "models/units/tile/tile_unit.hpp"

#include <cmath>

#include "isa/numbers/operand_classes.hpp"
#include "models/units/tile/tile_front_end.hpp"

namespace hdcsim {
namespace {

Parameter rate(const std::string& name, double value, const std::string& types) {
  return real_parameter("tile.rate." + name, value, 0, 65536, "MACs a cycle",
                        "Of each cell, on " + types + "; 0 leaves them to the SIMD pipes.");
}

std::unique_ptr<Unit> build_shared_array(const char* name, const Context& context) {
  if (context.architecture.choice("tile.placement") != "cluster") return nullptr;
  return build_unit<TileUnit>(name, context);
}

}  // namespace

Declarations tile_unit() {
  // clang-format off
  Declarations block{.title = "Tile unit", .place = 50, .parameters = {
    choice_parameter("tile.placement", {"core", "cluster", "none"}, "A unit for each core, one shared by each cluster, or none: the SIMD pipes then do its work."),
    integer_parameter("tile.rows", 16, 1, 4096, "cells", "Of the array."),
    integer_parameter("tile.columns", 16, 1, 4096, "cells", "Of the array."),
    choice_parameter("tile.dataflow", {"broadcast", "output-stationary", "weight-stationary"}, "The last two are systolic, and fill and drain for each block."),
    rate("f64", 0.25, "f64"),
    rate("f32", 1, "f32"),
    rate("f16", 2, "f16"),
    rate("bf16", 2, "bf16"),
    rate("f8", 4, "8- and 6-bit floats"),
    rate("f4", 8, "4-bit floats"),
    rate("i32", 0.5, "32-bit integers"),
    rate("i16", 2, "16-bit integers"),
    rate("i8", 4, "8-bit integers"),
    rate("b1", 32, "single bits"),
    cycles_parameter("tile.chain_latency", 4, "The least between the starts of two multiplies into one accumulator."),
    boolean_parameter("tile.serial_floats", false, "A float multiply adds its k products one after another, so the chain latency applies k times."),
    cycles_parameter("tile.result_latency", 8, "From a multiply's last step until its accumulator can be read."),
    cycles_parameter("tile.enable_latency", 16, "From `tenable` until the accumulators can be used."),
    integer_parameter("tile.queue", 4, 0, 256, "multiplies", "That a core may issue before their operands or the array are ready."),
    integer_parameter("tile.load_bytes", 256, 1, 1 << 20, "bytes a cycle", "Into the tile registers."),
    integer_parameter("tile.store_bytes", 64, 1, 1 << 20, "bytes a cycle", "Out of the accumulators."),
    cycles_parameter("tile.move_latency", 2, "From the last beat of a move to or from a vector register to its result."),
  }, .counters = {
    {"tile.busy_cycles", "cycles", "In which an array was occupied."},
    {"tile.cells.busy_cycles", "cell-cycles", "The MACs that arrays did, each over its type's rate."},
    {"tile.macs", "MACs", "Multiply-accumulates of tile instructions, on whichever unit they ran."},
    {"tile.operand_bits", "bits", "Of X and Y that the arrays read, once for each block that uses them."},
    {"tile.sum_bits", "bits", "Of accumulators that the arrays read and wrote."},
    module_counter("tile"),
  }, .causes = {
    {"tile_busy", "waited for the tile unit to be free"},
    {"tile_latency", "waited for an accumulator, or for the tile unit to be enabled"},
  }, .work = Work::arithmetic, .ideals = {
    {.name = "tile", .description = "A one-cycle array in each core", .signs = {"tile.macs"},
     .fastest = {"tile."}, .largest = {"tile.rate.", "tile.load_bytes", "tile.store_bytes"},
     .chosen = {"tile.placement=core", "tile.dataflow=broadcast", "tile.serial_floats=false"}},
  }, .costs = {{"tile", describe_tile}}, .in_core = build_unit<TileFrontEnd>, .in_cluster = build_shared_array};
  // clang-format on
  for (const std::string_view operands : kOperandClasses) {
    const std::string name(operands);
    block.counters.push_back(
        {"tile.macs." + name, "MACs", "Those on the types of `tile.rate." + name + "`."});
    block.counters.push_back(
        {"tile.array_macs." + name, "MACs", "Those of them that an array did."});
  }
  return block;
}

TileUnit::TileUnit(const sc_core::sc_module_name& name, const Context& context)
    : Unit(name, context) {
  const std::string& dataflow = choice("tile.dataflow");
  if (dataflow == "output-stationary") dataflow_ = Dataflow::output_stationary;
  if (dataflow == "weight-stationary") dataflow_ = Dataflow::weight_stationary;
  for (std::size_t type = 0; type < kTypeCount; ++type) {
    const std::string operands = operand_class(static_cast<Type>(type));
    rates_[type] = real("tile.rate." + operands);
    macs_by_type_[type] = &counter("tile.array_macs." + operands);
  }
}

Cycle TileUnit::at_rate(std::uint64_t macs, const Record& record) const {
  const double rate = std::max(rates_[static_cast<std::size_t>(record.tile_type)], kLeastTileRate);
  return static_cast<Cycle>(std::ceil(static_cast<double>(macs) / rate));
}

Cycle TileUnit::steps(const Record& record) const {
  const auto [m, n, k] = record.tile;
  const Cycle skew = rows_.value() + columns_.value() - 2;
  if (dataflow_ == Dataflow::weight_stationary) {
    // Each block of Y is shifted in, and then all of X streams past it.
    return rows_.up(at_rate(k, record)) * columns_.up(n) * (rows_.value() + m + skew);
  }
  const std::uint64_t blocks = rows_.up(m) * columns_.up(n);
  return dataflow_ == Dataflow::broadcast ? at_rate(blocks * k, record)
                                          : blocks * (at_rate(k, record) + skew);
}

// What stays in the cells is moved once, and the rest once for each block.
void TileUnit::count_traffic(const Record& record) {
  const auto [m, n, k] = record.tile;
  const bool weights_stay = dataflow_ == Dataflow::weight_stationary;
  const std::uint64_t operands = m * columns_.up(n) + n * (weights_stay ? 1 : rows_.up(m));
  last_.operand_bits = operands * k * bits_of(record.tile_type);
  last_.sum_bits =
      std::uint64_t{2} * m * n * record.bits * (weights_stay ? rows_.up(at_rate(k, record)) : 1);
}

[[gnu::noinline]] MultiplyTimes TileUnit::multiply_on_module(const Record& record, Cycle earliest) {
  const auto [m, n, k] = record.tile;
  const custom::Cost cost = module_.serve({m, n, k, std::string(name_of(record.tile_type))});
  const Cycle start = array_.occupy(earliest, cost.busy_cycles);
  const Cycle free = start + cost.busy_cycles;
  return {start, free, free, std::max(free, start + cost.latency)};
}

MultiplyTimes TileUnit::multiply(const Record& record, Cycle earliest) {
  const auto [m, n, k] = record.tile;
  if (m != last_.shape.m || n != last_.shape.n || k != last_.shape.k ||
      record.tile_type != last_.type || record.bits != last_.bits_of_a_sum) {
    const Cycle additions = serial_floats_ && is_float(record.tile_type) ? k : 1;
    last_ = {record.tile,   record.tile_type,           record.bits,
             steps(record), additions * chain_latency_, at_rate(std::uint64_t{m} * n * k, record)};
    count_traffic(record);
  }
  *macs_by_type_[static_cast<std::size_t>(record.tile_type)] += std::uint64_t{m} * n * k;
  operand_bits_ += last_.operand_bits;
  sum_bits_ += last_.sum_bits;
  if (module_) [[unlikely]]
    return multiply_on_module(record, earliest);
  cell_cycles_ += last_.cell_cycles;
  const Cycle cycles = last_.steps;
  const Cycle start = array_.occupy(earliest, cycles);
  const Cycle chain = start + std::max(cycles, last_.chain_latency);
  return {start, start + cycles, chain, std::max(chain, start + cycles - 1 + result_latency_)};
}

}  // namespace hdcsim
