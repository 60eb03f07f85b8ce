// The write-back cache that all clusters share.
#pragma once

#include <optional>

#include "models/kernel/block.hpp"
#include "models/memory/atomic_unit.hpp"
#include "models/memory/cache_tags.hpp"
#include "models/memory/line_shape.hpp"

namespace hdcsim {

Declarations last_level_declarations();

class LastLevelCache : public Block, public MemoryLevel {
 public:
  sc_core::sc_port<MemoryLevel> next{"next"};

  LastLevelCache(const sc_core::sc_module_name& name, const Context& context);

  Cycle transfer(const LineRequest& request, Cycle start) override;

 private:
  struct Trip {
    Cycle sent;
    Cycle done;
  };

  struct Slice {
    Calendar port;
    Cycle latency;
  };

  Slice& slice_of(std::uint64_t line) { return slices_[slice_count_ == 1 ? 0 : places_.of(line)]; }
  [[nodiscard]] std::uint64_t work_for(std::uint32_t bytes) const {
    return std::max(bytes * slice_count_, least_work_);
  }
  [[nodiscard]] std::uint32_t with_neighbours(std::uint32_t sectors) const;
  Cycle serve(const LineRequest& request, Cycle start);
  Cycle pass_on(const LineRequest& request, Cycle start);
  void count_bytes(std::uint32_t bytes);
  /// Reads or writes sectors in the next level, as soon as few enough others are outstanding.
  Trip send(AccessKind kind, std::uint64_t line, std::uint32_t sectors, Cycle issued, Cycle start);

  bool absent_ = integer("llc.bytes") == 0;
  LineShape shape_{context_.architecture};
  CacheTags tags_{integer("llc.bytes"), shape_.line.value(), integer("llc.ways")};
  Divisor width_{integer("llc.bytes_per_cycle")};
  Slices places_{context_.architecture};
  std::uint64_t slice_count_ = places_.count();
  std::vector<Slice> slices_;
  std::uint64_t least_work_ =
      std::llround(real("llc.interval") * static_cast<double>(width_.value()));
  std::uint64_t store_passes_ = integer("llc.store_passes");
  Divisor fetched_together_{
      std::min<std::uint64_t>(shape_.sector.up(integer("llc.fetch_bytes")), 32)};
  std::optional<Calendar> fill_port_;
  Places outstanding_{integer("llc.outstanding")};
  AtomicUnit atomics_{context_};
  std::uint64_t& busy_cycles_ = add_unit("llc");
  std::uint64_t& bytes_ = counter("llc.bytes");
  std::uint64_t& hits_ = counter("llc.hits");
  std::uint64_t& misses_ = counter("llc.misses");
  std::uint64_t& fills_ = counter("llc.fills");
  std::uint64_t& write_backs_ = counter("llc.write_backs");
  std::uint64_t& miss_waits_ = counter("llc.miss_wait_cycles");
};

}  // namespace hdcsim
