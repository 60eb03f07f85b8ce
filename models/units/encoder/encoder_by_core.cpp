// With no encoder, each term is loads, logic and a step of the counters on the SIMD pipes.
#include "models/units/encoder/encoder.hpp"

namespace hdcsim {

Encoding::Encoding(const Record& record, ThreadState& thread, bool with_keys)
    : dimension(record.elements),
      terms(record.results - 1),
      symbols(std::max(record.access.bytes / bytes_of(record.instruction->type), terms)),
      gram(symbols - terms + 1),
      tables{&NamedTable::in(record.instruction->operands[3], thread)} {
  if (with_keys) tables.push_back(&NamedTable::in(record.instruction->operands[4], thread));
}

void EncoderByCore::add_routes(Routes& routes) {
  routes.add({"name_items", "name_random_items"},
             {.shared = true, .execute = [this](const Record& record, Cycle start, auto& thread) {
                return name(NamedTable::note(record, thread), start, thread);
              }});
  for (const bool with_keys : {true, false}) {
    const auto execute = [=, this](const Record& record, Cycle start, ThreadState& thread) {
      return encode(record, Encoding(record, thread, with_keys), start, thread);
    };
    routes.add({with_keys ? "encode_pairs" : "encode_grams"},
               {.gate = &free(), .shared = true, .execute = execute});
  }
}

Wait EncoderByCore::name(const NamedTable& /*table*/, Cycle start, ThreadState& /*thread*/) {
  return {start + 1, cause_};
}

// Timing does not see which rows the symbols choose, so it takes them in turn.
Wait EncoderByCore::fetch(const NamedTable& table, std::uint64_t rows, std::uint64_t dimension,
                          Cycle start) {
  if (rows == 0) return {start, cause_};
  if (table.is_random()) return {simd_->stream(SimdWork::random, dimension, rows, start), cause_};
  Wait here;
  for (std::uint64_t done = 0; done < rows; done += table.rows) {
    Access part = table.place;
    part.bytes = part.bytes / table.rows * std::min(rows - done, table.rows);
    here.extend(memory_->access(part, AccessKind::load, start, nullptr, nullptr));
  }
  return here;
}

Wait EncoderByCore::encode(const Record& record, const Encoding& work, Cycle start,
                           ThreadState& /*thread*/) {
  Wait done{start + 1, cause_};
  if (work.terms > 0) {
    start = memory_->access(record.access, AccessKind::load, start, nullptr, nullptr).until;
    for (const NamedTable* table : work.tables)
      done.extend(fetch(*table, work.terms * work.gram, work.dimension, start));
  }
  const auto run = [&](SimdWork kind, std::uint64_t bits, std::uint64_t times) {
    if (times > 0) done.extend({simd_->stream(kind, work.dimension * bits, times, start), cause_});
  };
  run(SimdWork::permute, 1, work.terms * (work.gram - 1));
  run(SimdWork::logic, 1, work.terms * (work.gram + work.tables.size() - 2));
  // The narrowest counters that hold the sum are zeroed, stepped and thresholded.
  const std::uint64_t bits =
      std::max<std::uint64_t>(std::bit_ceil(tree_levels(work.terms + 1) + 1), 8);
  run(SimdWork::count, std::max<std::uint64_t>(bits, record.bits), work.terms + 2);
  return done;
}

}  // namespace hdcsim
