// What the two ways of encoding share: the encoder's pipeline, and a core that has none.
#pragma once

#include "models/kernel/holdings.hpp"
#include "models/units/load_store/load_store_unit.hpp"
#include "models/units/simd/simd_unit.hpp"

namespace hdcsim {

void describe_encoder(Bill& bill);
void describe_items(Bill& bill);

/// The sizes of one encoding instruction.
struct Encoding {
  Encoding(const Record& record, ThreadState& thread, bool with_keys);

  std::uint64_t dimension;
  std::uint64_t terms;
  std::uint64_t symbols;
  std::uint64_t gram;  ///< the n of its n-grams
  std::vector<const NamedTable*> tables;
};

class EncoderByCore : public Unit {
 public:
  using Unit::Unit;

  void add_routes(Routes& routes) override;

 protected:
  [[nodiscard]] virtual const Wait& free() const { return simd_->free(SimdWork::count); }
  virtual Wait name(const NamedTable& table, Cycle start, ThreadState& thread);
  virtual Wait encode(const Record& record, const Encoding& work, Cycle start, ThreadState& thread);

  /// Brings so many rows from memory, or from the core's generator, and says when the last is here.
  Wait fetch(const NamedTable& table, std::uint64_t rows, std::uint64_t dimension, Cycle start);

  Link<LoadStoreInterface> memory_{"memory"};
  Link<SimdInterface> simd_{"simd"};
  Cause cause_ = cause_named("encoder");
};

}  // namespace hdcsim
