#include "models/memory/global_memory.hpp"

#include "models/memory/global_port.hpp"

namespace hdcsim {
namespace {

void check_hierarchy(const Architecture& architecture) {
  if (!has_dram(architecture)) return;
  static_cast<void>(DramDevice::of(architecture));
  // The simulator holds an entry for each of these.
  const std::uint64_t clusters = architecture.integer("clusters");
  architecture.require_at_most(1 << 24, "clusters x interconnect.queue",
                               clusters * architecture.integer("interconnect.queue"));
  architecture.require_at_most(
      1 << 28, "(clusters x l1.bytes + llc.bytes) / global.line_bytes",
      (clusters * architecture.integer("l1.bytes") + architecture.integer("llc.bytes")) /
          architecture.integer("global.line_bytes"));
  architecture.require_at_most(1 << 24, "clusters x l1.outstanding",
                               clusters * architecture.integer("l1.outstanding"));
}

Declarations global_memory_declarations() {
  // clang-format off
  return {.title = "Global memory", .place = 610, .parameters = {
    choice_parameter("global.model", {"dram", "sram", "host", "ideal"}, "DRAM behind any caches; one SRAM on the chip; that of the host which feeds an accelerator block, and whose area is not the block's; or one of any size that takes no room."),
  }, .check = check_hierarchy};
  // clang-format on
}

}  // namespace

std::vector<Declarations> memory_declarations() {
  return {global_port_declarations(),  global_memory_declarations(), l1_declarations(),
          interconnect_declarations(), last_level_declarations(),    atomic_unit_declarations(),
          dram_declarations(),         flat_memory_declarations()};
}

GlobalMemory::GlobalMemory(const sc_core::sc_module_name& name, const Context& context)
    : sc_module(name) {
  const Architecture& architecture = context.architecture;
  if (!has_dram(architecture)) {
    flat_ = std::make_unique<FlatMemory>("flat", context);
    common_ = flat_.get();
  } else {
    dram_ = std::make_unique<Dram>("dram", context);
    common_ = dram_.get();
  }
  ExternalMemory* outside = context.options.external_memory;
  if (outside != nullptr) {
    external_ = std::make_unique<ExternalPort>(*outside, *common_);
    common_ = external_.get();
  }
  if (dram_) {
    last_level_ = std::make_unique<LastLevelCache>("llc", context);
    last_level_->next(*common_);
    common_ = last_level_.get();
  }
  if (dram_ && outside != nullptr) {
    write_watch_ = std::make_unique<WriteWatch>(*outside, *common_);
    common_ = write_watch_.get();
  }
  entrances_.assign(architecture.integer("clusters"), common_);
  const auto put_in_front = [&]<class Level>(std::vector<std::unique_ptr<Level>>& levels,
                                             const std::string& kind) {
    for (MemoryLevel*& entrance : entrances_) {
      const std::string numbered = kind + "_" + std::to_string(levels.size());
      levels.push_back(std::make_unique<Level>(numbered.c_str(), context));
      levels.back()->next(*entrance);
      entrance = levels.back().get();
    }
  };
  if (Interconnect::matters(architecture)) put_in_front(links_, "interconnect");
  if (dram_ && architecture.integer("l1.bytes") > 0) put_in_front(l1_, "l1");
}

Cycle GlobalMemory::drain() {
  return std::max(dram_ ? dram_->drain() : 0, external_ ? external_->drained() : 0);
}

void GlobalMemory::begin_launch() {
  for (const auto& cache : l1_) cache->invalidate();
}

}  // namespace hdcsim
