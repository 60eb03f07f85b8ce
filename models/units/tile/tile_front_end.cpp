#include "models/units/tile/tile_front_end.hpp"

#include "models/physical/operand_classes.hpp"

namespace hdcsim {

TileFrontEnd::TileFrontEnd(const sc_core::sc_module_name& name, const Context& context)
    : sc_module(name),
      present_(context.architecture.choice("tile.placement") != "none"),
      shared_(context.architecture.choice("tile.placement") == "cluster"),
      queues_(present_ && context.architecture.integer("tile.queue") > 0),
      queue_(context.architecture.integer("tile.queue")),
      load_bits_(8 * context.architecture.integer("tile.load_bytes")),
      store_bits_(8 * context.architecture.integer("tile.store_bytes")),
      enable_latency_(present_ ? context.architecture.integer("tile.enable_latency") : 1),
      move_latency_(context.architecture.integer("tile.move_latency")),
      macs_(context.statistics.counter("tile.macs")) {
  for (std::size_t type = 0; type < kTypeCount; ++type) {
    macs_by_type_[type] =
        &context.statistics.counter("tile.macs." + operand_class(static_cast<Type>(type)));
  }
}

const Wait& TileFrontEnd::gate(Timing timing) const {
  if (timing != Timing::tile_multiply && timing != Timing::tile_move) return always_open_;
  if (!present_)
    return simd->gate(timing == Timing::tile_move ? Timing::simd_integer : Timing::simd_float);
  if (timing == Timing::tile_move) return move_port_;
  return queues_ ? room_ : array->free();
}

Completion TileFrontEnd::execute(const Record& record, Cycle start) {
  const Instruction& instruction = *record.instruction;
  if (instruction.timing == Timing::tile_control)
    return {{start + enable_latency_, result_cause()}};
  if (instruction.timing == Timing::tile_clear) return {{start + 1, result_cause()}};
  if (!present_)
    return {{simd->stream(Timing::simd_integer, record.total_bits(), 1, start), result_cause()}};
  const Divisor& width = instruction.operands[0].is(File::vector) ? store_bits_ : load_bits_;
  move_port_.until = start + width.up(record.total_bits());
  return {{move_port_.until - 1 + move_latency_, result_cause()}};
}

MultiplyTimes TileFrontEnd::multiply(const Record& record, Cycle issue, const Wait& operands) {
  const std::uint64_t macs = std::uint64_t{record.tile.m} * record.tile.n * record.tile.k;
  macs_ += macs;
  *macs_by_type_[static_cast<std::size_t>(record.tile_type)] += macs;
  if (!present_) return multiply_on_simd(record, issue);
  const MultiplyTimes times = array->multiply(record, std::max(issue, operands.until));
  if (queues_) {
    // Its place is free once it starts. A core that finds no place is told what held that one up.
    queue_.push({times.start, times.start == operands.until ? operands.cause : Cause::tile_busy});
    room_ = queue_.room();
  }
  return times;
}

[[gnu::noinline]] MultiplyTimes TileFrontEnd::multiply_on_simd(const Record& record, Cycle start) {
  const auto [m, n, k] = record.tile;
  // Bits take a popcount along k for each sum; other types take a row of sums for each x.
  const Timing pipe = is_float(record.tile_type) ? Timing::simd_float : Timing::simd_integer;
  const Cycle done =
      record.tile_type == Type::b1
          ? simd->stream(Timing::simd_special, k, std::uint64_t{m} * n, start)
          : simd->stream(pipe, std::uint64_t{n} * record.bits, std::uint64_t{m} * k, start);
  return {start, start, done, done};
}

}  // namespace hdcsim
