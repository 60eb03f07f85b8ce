#include "models/machine/machine.hpp"

#include "models/kernel/simulation.hpp"
#include "models/machine/cluster.hpp"
#include "models/memory/global_memory.hpp"

namespace hdcsim {
namespace {

constexpr std::uint64_t kMaxCores = 4096;

void check_cores(const Architecture& architecture) {
  architecture.require_at_most(kMaxCores, "clusters x cluster.cores", architecture.cores());
}

std::uint32_t actors_in_cluster(const Architecture& architecture) {
  const std::uint64_t units = std::ranges::count_if(all_declarations(), &Declarations::acts);
  return static_cast<std::uint32_t>(architecture.integer("cluster.cores") + units);
}

CacheFacts cache_of(const Architecture& architecture) {
  constexpr double kDramNanoseconds = 100;  // twice a row conflict
  if (!has_dram(architecture)) return {};
  const std::uint64_t line = architecture.integer("global.line_bytes");
  const double bytes_a_cycle = dram_bandwidth(architecture) / architecture.real("clock_ghz");
  return {architecture.integer("llc.bytes") / line, static_cast<double>(line) / bytes_a_cycle,
          static_cast<double>(architecture.integer("dram.latency")) +
              kDramNanoseconds * architecture.real("clock_ghz")};
}

}  // namespace

Declarations machine_declarations() {
  // clang-format off
  return {.title = "Machine", .place = 10, .parameters = {
    real_parameter("clock_ghz", 1, 1e-6, 100, "GHz", "The one clock of all blocks."),
    integer_parameter("clusters", 2, 1, kMaxCores, "clusters", "Each has its own shared memory, barrier and DMA engine."),
    integer_parameter("cluster.cores", 4, 1, kMaxCores, "cores", "In each cluster."),
    integer_parameter("cluster.groups", 8, 1, 1024, "groups", "The most that a cluster runs at once, if its thread slots and shared memory allow."),
  }, .counters = {
    {"timing.skipped_groups", "groups", "That timing mode left out, and estimated from others that do the same work."},
    {"timing.uncertain_cycles", "cycles", "By which leaving those out may have changed `cycles`, either way."},
  }, .check = check_cores};
  // clang-format on
}

struct Machine::Parts {
  static constexpr Cycle kQuantum = 1024;

  Parts(Architecture description, MachineOptions chosen)
      : kernel(description.real("clock_ghz")),
        architecture(std::move(description)),
        options(std::move(chosen)),
        clock("clock", architecture.real("clock_ghz"),
              static_cast<std::uint32_t>(architecture.integer("clusters")),
              actors_in_cluster(architecture), options.run_ahead ? kQuantum : 1),
        context{architecture, options, statistics, clock, write_watchers},
        memory("memory", context),
        clusters(architecture.integer("clusters")) {
    for (std::size_t built = 0; built < clusters.size(); ++built) {
      const std::size_t i = options.build_in_reverse ? clusters.size() - 1 - built : built;
      context.cluster = static_cast<std::uint32_t>(i);
      clusters[i] = std::make_unique<Cluster>(("cluster" + std::to_string(i)).c_str(), context);
      clusters[i]->memory(memory.entrance(i));
    }
    clock.run();  // completes elaboration, which binds the ports
  }

  /// A launch may have missed lines that the groups skipped in earlier ones would have left it.
  void allow_for_missing_lines(Statistics& launch, std::uint64_t places) {
    const std::uint64_t misses = std::min(missing_lines, launch.counter("llc.misses"));
    if (misses > 0) {
      const double each = cache.transfer_cycles + cache.miss_cycles / static_cast<double>(places);
      launch.counter("timing.uncertain_cycles") +=
          std::min(launch.cycles, static_cast<Cycle>(each * static_cast<double>(misses)));
    }
    missing_lines = launch.counter("llc.fills") >= cache.lines ? 0 : missing_lines - misses;
  }

  FreshKernel kernel;
  Architecture architecture;
  MachineOptions options;
  Statistics statistics = Statistics::declared();
  Clock clock;
  std::vector<WriteWatcher*> write_watchers;
  Context context;
  GlobalMemory memory;
  std::vector<std::unique_ptr<Cluster>> clusters;
  CacheFacts cache = cache_of(architecture);
  std::uint64_t missing_lines = 0;
};

Machine::Machine(const Architecture& architecture, MachineOptions options) {
  architecture.validate();
  parts_ = std::make_unique<Parts>(architecture, std::move(options));
}

Machine::~Machine() = default;

const Statistics& Machine::statistics() const { return parts_->statistics; }
const Architecture& Machine::architecture() const { return parts_->architecture; }

Statistics Machine::run(LaunchSource& source, const Survey& survey, std::uint64_t budget) {
  const Statistics before = parts_->statistics;
  for (MachineObserver* observer : parts_->options.observers)
    observer->launch_started(source, before.cycles);
  parts_->memory.begin_launch();
  GroupQueue queue{.source = source, .end = before.cycles};
  for (const auto& cluster : parts_->clusters) cluster->begin_launch(queue);
  for (bool placed = true; placed;) {
    placed = false;
    for (const auto& cluster : parts_->clusters)
      placed = cluster->take_group(before.cycles) || placed;
  }
  const std::uint64_t places = queue.taken;
  std::optional<GroupSampler> sampler;
  if (survey && budget > 0) {
    queue.sampler = &sampler.emplace(
        GroupSampler::Plan{survey, budget, source.launch.groups(), places, parts_->cache},
        parts_->statistics);
  }
  // Samples and watchers look at all clusters at once, and overflows leave their cluster.
  parts_->clock.let_clusters_run_ahead(
      parts_->options.run_ahead && !sampler && parts_->write_watchers.empty() &&
      source.kernel.shared_bytes <= parts_->architecture.integer("shared.bytes"));
  parts_->clock.run();
  for (const auto& cluster : parts_->clusters) cluster->check_finished();
  queue.end = std::max(queue.end, parts_->memory.drain());
  for (const auto& cluster : parts_->clusters) cluster->end_launch(queue.end);
  parts_->statistics.cycles = queue.end;
  Statistics total =
      sampler ? sampler->whole(parts_->architecture.cores()) : parts_->statistics.since(before);
  parts_->allow_for_missing_lines(total, places);
  if (sampler) parts_->missing_lines += sampler->missing_lines(total);
  return total;
}

}  // namespace hdcsim
