#include "models/units/tile/tile_front_end.hpp"

#include "isa/numbers/operand_classes.hpp"
#include "models/units/tile/tile_hazards.hpp"

namespace hdcsim {
namespace {

/// For an instruction that moves data, whose result is ready at `ready(record, start, thread)`.
template <class Ready>
Route data_route(const Wait& gate, Ready ready) {
  return {.gate = &gate,
          .keeps_score = true,
          .operands = [](const Instruction& next, ThreadState& thread,
                         Wait wait) { return TileHazards(thread).operands(next, wait); },
          .execute =
              [ready](const Record& record, Cycle start, ThreadState& thread) {
                const Wait done = ready(record, start, thread);
                TileHazards(thread).write(*record.instruction, done);
                return done;
              }};
}

}  // namespace

TileFrontEnd::TileFrontEnd(const sc_core::sc_module_name& name, const Context& context)
    : Unit(name, context) {
  if (choice("tile.placement") == "core") own_array_.emplace("own", context_);
  if (present_) array_.emplace("array");
  for (std::size_t type = 0; type < kTypeCount; ++type) {
    const std::string operands = operand_class(static_cast<Type>(type));
    macs_by_type_[type] = &counter("tile.macs." + operands);
    on_array_[type] = present_ && real("tile.rate." + operands) > 0;
  }
}

void TileFrontEnd::add_routes(Routes& routes) {
  routes.add({"tile_multiply"}, multiply_route());
  routes.add({"tile_control"},
             {.keeps_score = true,
              .operands = [](const Instruction&, ThreadState& thread,
                             Wait wait) { return TileHazards(thread).all_accumulators(wait); },
              .execute =
                  [this](const Record&, Cycle start, ThreadState& thread) {
                    const Wait enabled{start + enable_latency_, result_cause_};
                    TileHazards(thread).write_all_accumulators(enabled);
                    return enabled;
                  }});
  routes.add({"tile_clear"}, data_route(kAlwaysOpen, [this](const Record&, Cycle start, auto&) {
               return Wait{start + 1, result_cause_};
             }));
  routes.add({"tile_move"}, data_route(present_ ? move_port_ : simd_->free(SimdWork::integer),
                                       [this](const Record& record, Cycle start, auto&) {
                                         return move(record, start);
                                       }));

  const auto add_transfer = [&](std::string_view name, AccessKind kind, const Divisor& own_width) {
    const Divisor* width = present_ ? &own_width : nullptr;
    Route route =
        data_route(memory_->free(), [=, this](const Record& record, Cycle start, auto& thread) {
          return memory_->access(record.access, kind, start, &thread, width);
        });
    route.shared = route.only_its_address = true;
    route.operands = [](const Instruction& next, ThreadState& thread, Wait wait) {
      wait.extend(thread.next_access);
      return TileHazards(thread).operands(next, wait);
    };
    routes.add({name}, route);
  };
  add_transfer("tile_load", AccessKind::load, load_bytes_);
  add_transfer("tile_store", AccessKind::store, store_bytes_);
}

Route TileFrontEnd::multiply_route() {
  return {.gate = queues_    ? &room_
                  : present_ ? &(*array_)->free()
                             : &simd_->free(SimdWork::float_multiply),
          .shared = present_ && !own_array_,
          .keeps_score = true,
          .operands =
              [this](const Instruction& next, ThreadState& thread, Wait wait) {
                return queues_ ? wait : TileHazards(thread).multiply_operands(next, wait);
              },
          .execute = std::bind_front(&TileFrontEnd::multiply, this)};
}

Wait TileFrontEnd::multiply(const Record& record, Cycle issue, ThreadState& thread) {
  const std::uint64_t macs = std::uint64_t{record.tile.m} * record.tile.n * record.tile.k;
  macs_ += macs;
  *macs_by_type_[static_cast<std::size_t>(record.tile_type)] += macs;
  TileHazards hazards(thread);
  const Wait operands = hazards.multiply_operands(*record.instruction);
  const MultiplyTimes times =
      on_array_[static_cast<std::size_t>(record.tile_type)]
          ? multiply_on_array(record, issue, operands)
          : multiply_on_simd(record, std::max(issue, operands.until), thread);
  // A result that is late mostly because the operands were takes their cause.
  const bool starved = operands.until > issue + (times.result - times.start);
  const Cause cause = starved ? operands.cause : result_cause_;
  hazards.multiplied(*record.instruction, times, cause, busy_cause_);
  return {times.result, cause};
}

MultiplyTimes TileFrontEnd::multiply_on_array(const Record& record, Cycle issue,
                                              const Wait& operands) {
  const MultiplyTimes times = (*array_)->multiply(record, std::max(issue, operands.until));
  if (queues_) {
    // Its place is free once it starts. A core that finds no place is told what held that one up.
    queue_.push({times.start, times.start == operands.until ? operands.cause : busy_cause_});
    room_ = queue_.room();
  }
  return times;
}

MultiplyTimes TileFrontEnd::multiply_on_simd(const Record& record, Cycle start,
                                             ThreadState& thread) {
  const auto [m, n, k] = record.tile;
  // Bits take a popcount along k for each sum; other types take a row of sums for each x.
  const SimdWork work = is_float(record.tile_type) ? SimdWork::float_multiply : SimdWork::multiply;
  const Cycle done =
      record.tile_type == Type::b1
          ? simd_->stream(SimdWork::popcount, k, std::uint64_t{m} * n, start)
          : simd_->stream(work, std::uint64_t{n} * record.bits, std::uint64_t{m} * k, start);
  if (present_) thread.hold = start + 1;  // the array's queue is not for such a type
  return {start, start, done, done};
}

Wait TileFrontEnd::move(const Record& record, Cycle start) {
  const std::uint64_t bits = record.total_bits();
  if (!present_) return {simd_->stream(SimdWork::integer, bits, 1, start), result_cause_};
  const bool out = record.instruction->operands[0].is(File::vector);
  move_port_.until = start + (out ? store_bytes_ : load_bytes_).up((bits + 7) / 8);
  return {move_port_.until - 1 + move_latency_, result_cause_};
}

}  // namespace hdcsim
