#include "sim/tools/profile/limits.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/largest_first.hpp"
#include "base/ratio.hpp"

namespace hdcsim {
namespace {

using Keys = std::vector<std::string>;

/// Each list holds the beginnings of keys.
struct Resource {
  std::string name;
  std::string description;
  Keys signs;    ///< counters, one of which shows that a run used it; none if every run does
  Keys fastest;  ///< of these parameters, those in cycles or passes take their least value
  Keys largest;  ///< these take their greatest
  Keys chosen;   ///< KEY=VALUE
};

std::vector<Resource> resources() {
  // clang-format off
  return {
    {"issue", "The widest issue, one-cycle scalar units and free branches", {},
     {"scalar.", "core.branch_penalty"}, {"core.issue_width"}, {}},
    {"registers", "Room for every thread's state", {"core.spilled_bytes"}, {}, {"core.register_bytes"}, {}},
    {"simd", "Pipes and a tree that take any operand in one beat; one-cycle pipes", {"simd.bits", "reduction.bits"},
     {"simd."}, {"simd.width_bits"}, {"simd.split_pipes=true"}},
    {"flags", "Enough flag registers, written in one cycle", {"simd.bits"}, {"flags."}, {"flags.count", "flags.bits"}, {}},
    {"reduction", "A one-cycle tree in each core", {"reduction.bits"}, {"reduction."}, {}, {}},
    {"tile", "A one-cycle array in each core", {"tile.macs"},
     {"tile."}, {"tile.rate.", "tile.load_bytes", "tile.store_bytes"},
     {"tile.placement=core", "tile.dataflow=broadcast", "tile.serial_floats=false"}},
    {"load_store", "Ports that take any access in one beat", {"load_store.busy_cycles"},
     {"load_store."}, {"load_store.load_bytes", "load_store.store_bytes", "load_store.in_flight"}, {}},
    {"shared_memory", "The most banks, merged atomics and one-cycle latency", {"shared.accesses"},
     {"shared."}, {"shared.banks"},
     {"shared.atomic.method=merged", "shared.count.method=merged", "shared.cas.method=merged", "shared.float_add.method=merged"}},
    {"shared_capacity", "Room for every group's shared memory", {"shared.overflow_bytes"}, {}, {"shared.bytes"}, {}},
    {"global_memory", "One-cycle latency and no limit on bandwidth", {"global.lines"},
     {"global.ideal_latency"}, {"global.lines_per_cycle"}, {"global.model=ideal"}},
    {"dma", "An engine that sends a burst every cycle", {"dma.bytes"}, {"dma."}, {"dma.bytes_per_cycle", "dma.in_flight"}, {}},
    {"barrier", "Release one cycle after the last arrival", {"barrier.releases"}, {"barrier."}, {}, {}},
  };
  // clang-format on
}

Keys ideal_settings(const Resource& resource, const Architecture& architecture) {
  Keys settings;
  for (const Parameter& parameter : architecture.parameters()) {
    const auto among = [&](const Keys& keys) {
      return std::ranges::any_of(keys,
                                 [&](const auto& key) { return parameter.key.starts_with(key); });
    };
    const std::string start = parameter.key + "=";
    const bool time = parameter.unit == "cycles" || parameter.unit == "passes";
    std::string setting;
    if (time && among(resource.fastest)) setting = start + fmt::format("{}", parameter.least);
    if (among(resource.largest)) setting = start + fmt::format("{}", parameter.most);
    for (const std::string& choice : resource.chosen) {
      if (choice.starts_with(start)) setting = choice;
    }
    if (!setting.empty() && setting != start + parameter.text()) settings.push_back(setting);
  }
  return settings;
}

}  // namespace

std::vector<Limit> find_limits(const Subject& subject, const RunResult& result,
                               const RunOptions& options) {
  const RunOptions unwatched{.mode = options.mode,
                             .max_cycles = options.max_cycles,
                             .sample_budget = options.sample_budget,
                             .progress = options.progress};
  const auto counted = [&](const std::string& key) { return result.total.counters.at(key) > 0; };
  std::vector<Limit> limits;
  for (const Resource& resource : resources()) {
    Limit limit{resource.name, resource.description, ideal_settings(resource, result.architecture)};
    const bool used = resource.signs.empty() || std::ranges::any_of(resource.signs, counted);
    if (!used || limit.settings.empty()) continue;
    Architecture ideal = result.architecture;
    for (const std::string& setting : limit.settings)
      ideal.set(Assignment::parse("--set", setting));
    try {
      limit.cycles = subject.simulate(ideal, unwatched).total.cycles;
    } catch (const ProgramFault& fault) {
      throw ProgramFault(fmt::format("with '{}' made ideal: {}", resource.name, fault.what()));
    }
    limit.speedup = ratio(result.total.cycles, limit.cycles);
    limits.push_back(std::move(limit));
  }
  sort_largest_first(limits, &Limit::speedup);
  return limits;
}

}  // namespace hdcsim
