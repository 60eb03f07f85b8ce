// A pipeline one bit deep, folded over the dimension. Its stages (item, bind, rotate, count and
// threshold) feed each other, and take a symbol in each cycle.
#include "models/units/encoder/encoder.hpp"

namespace hdcsim {
namespace {

class Encoder : public EncoderByCore {
 public:
  using EncoderByCore::EncoderByCore;

  void begin_launch(const LaunchSource& /*source*/) override { items_.begin_launch(); }

 private:
  [[nodiscard]] const Wait& free() const override { return pipe_.free(); }
  Wait name(const NamedTable& table, Cycle start, ThreadState& thread) override;
  Wait encode(const Record& record, const Encoding& work, Cycle start,
              ThreadState& thread) override;

  Pipe pipe_{add_unit("encoder"), cause_};
  Holdings items_{context_, integer("encoder.item_bytes")};
  Divisor width_{integer("encoder.width_bits")};
  Cycle overhead_ = integer("encoder.overhead");
  std::uint64_t counter_bits_ = integer("encoder.counter_bits");
  std::uint64_t registers_ = integer("encoder.registers");
  bool counts_while_draining_ = integer("encoder.bundlers") > 1;
  bool generates_ = choice("encoder.generator") != "none";
  std::uint64_t& steps_ = counter("encoder.steps");
  std::uint64_t& window_bits_ = counter("encoder.window_bits");
  std::uint64_t& read_bits_ = counter("encoder.item_bits_read");
  std::uint64_t& written_bits_ = counter("encoder.item_bits_written");
  std::uint64_t& fetched_bits_ = counter("encoder.item_bits_fetched");
  std::uint64_t& generated_bits_ = counter("encoder.generated_bits");
  std::uint64_t& register_bits_ = counter("core.unit_bits");
};

Wait Encoder::name(const NamedTable& table, Cycle start, ThreadState& thread) {
  const Access& place = table.place;
  if (table.is_random() || !items_.fits(place.bytes) || items_.holds(place, thread))
    return {start + 1, cause_};
  items_.take(place, thread, place.bytes);
  written_bits_ += 8 * place.bytes;
  const Wait loaded = memory_->access(place, AccessKind::load, start, nullptr, nullptr);
  pipe_.occupy(start, loaded.until - start);
  return loaded;
}

Wait Encoder::encode(const Record& record, const Encoding& work, Cycle start, ThreadState& thread) {
  const std::uint64_t folds = width_.up(work.dimension);
  // With no registers for an n-gram's earlier items, it takes each of them again.
  const bool remembers = work.gram - 1 <= registers_;
  const std::uint64_t items = remembers ? work.symbols : work.terms * work.gram;
  Wait inputs;
  for (std::uint64_t fold = 0; fold < folds && items > 0; ++fold)
    inputs.extend(memory_->access(record.access, AccessKind::load, start, nullptr, nullptr));
  for (const NamedTable* table : work.tables) {
    if (table->is_random() ? generates_ : items_.holds(table->place, thread)) {
      (table->is_random() ? generated_bits_ : read_bits_) += items * work.dimension;
    } else {
      fetched_bits_ += items * work.dimension;
      inputs.extend(fetch(*table, items, work.dimension, start));
    }
  }
  steps_ += items * work.dimension;
  if (remembers) window_bits_ += items * work.dimension * (work.gram - 1);

  // Sums that must be exact are added to the counter register before they can saturate.
  const std::uint64_t most = (std::uint64_t{1} << (counter_bits_ - 1)) - 1;
  const std::uint64_t drains = record.bits == 1 ? 0 : (work.terms + most - 1) / most;
  const Cycle cycles = folds * (items + overhead_);
  Wait done{pipe_.occupy(start, cycles) + cycles, cause_};
  done.extend({inputs.until + overhead_, inputs.cause});
  if (drains == 0) {
    register_bits_ += 2 * work.dimension;
    return done;
  }
  const Cycle drained = simd_->stream(SimdWork::integer, record.total_bits(), drains,
                                      counts_while_draining_ ? start : done.until);
  done.extend({drained, cause_});
  if (drained > free().until) pipe_.occupy(start, drained - free().until);
  return done;
}

std::unique_ptr<Unit> build_encoder(const char* name, const Context& context) {
  const bool present = context.architecture.integer("encoder.width_bits") > 0;
  return present ? build_unit<Encoder>(name, context) : build_unit<EncoderByCore>(name, context);
}

}  // namespace

Declarations encoder_unit() {
  // clang-format off
  return {.title = "Encoder", .place = 52, .parameters = {
    integer_parameter("encoder.width_bits", 0, 0, 1 << 20, "elements", "Of the hypervector that it works on at once; 0 for no encoder."),
    integer_parameter("encoder.counter_bits", 16, 2, 32, "bits", "Of each counter. They saturate, which can change values."),
    integer_parameter("encoder.bundlers", 1, 1, 8, "sets", "Of counters. With a second, it counts while the first is read out."),
    integer_parameter("encoder.registers", 2, 0, 64, "registers", "As wide as it is, for the earlier items of an n-gram."),
    cycles_parameter("encoder.overhead", 3, "For each fold, to fill the pipeline, threshold and clear."),
    integer_parameter("encoder.item_bytes", 65536, 0, 1 << 30, "bytes", "Of its item memory. A table that does not fit is loaded whenever it is used."),
    choice_parameter("encoder.generator", {"none", "rule90", "lfsr"}, "Makes random items again whenever they are needed, so that they take no memory."),
  }, .counters = {
    {"encoder.busy_cycles", "cycles", "In which an encoder was occupied."},
    {"encoder.steps", "elements", "That passed through the pipeline."},
    {"encoder.window_bits", "bits", "That moved through its registers."},
    {"encoder.item_bits_read", "bits", "From the item memory."},
    {"encoder.item_bits_written", "bits", "To the item memory."},
    {"encoder.item_bits_fetched", "bits", "That the core brought for each symbol, since their table was not in that."},
    {"encoder.generated_bits", "bits", "That the generator made."},
  }, .causes = {
    {"encoder", "waited for the encoder or its result"},
  }, .work = Work::arithmetic, .ideals = {
    {.name = "encoder", .description = "An encoder with no folds, that holds every table", .signs = {"encoder.steps"},
     .fastest = {"encoder."}, .largest = {"encoder.width_bits", "encoder.item_bytes", "encoder.registers"}},
  }, .costs = {{"encoder", describe_encoder}, {"items", describe_items}}, .in_core = build_encoder};
  // clang-format on
}

}  // namespace hdcsim
