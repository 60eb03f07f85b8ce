#include "models/machine/cluster.hpp"

#include "models/machine/core.hpp"
#include "models/units/reduction/reduction_tree.hpp"

namespace hdcsim {

/// A core wired to the units that are its own.
struct Cluster::CoreWithUnits : sc_core::sc_module {
  CoreWithUnits(const sc_core::sc_module_name& name, Cluster& cluster, std::uint32_t number)
      : sc_module(name),
        core("issue", cluster.context_, number),
        simd("simd", cluster.context_),
        tree("reduction", cluster.context_),
        tile("tile_front_end", cluster.context_),
        load_store("load_store", cluster.context_) {
    if (cluster.context_.architecture.choice("tile.placement") == "core") {
      own_tile = std::make_unique<TileUnit>("tile", cluster.context_);
    }
    if (own_tile || cluster.shared_tile_) tile.array(own_tile ? *own_tile : *cluster.shared_tile_);
    tile.simd(simd);
    simd.crossbar(cluster.shared_);
    tree.multipliers(simd);
    tree.memory(load_store);
    tree.crossbar(cluster.shared_);
    load_store.shared(cluster.shared_);
    load_store.global(cluster.global_);
    core.simd(simd);
    core.reduction(tree);
    core.tile(tile);
    core.load_store(load_store);
    core.dma(cluster.dma_);
    core.barrier(cluster.barrier_);
    core.cluster(cluster);
  }

  Core core;
  SimdUnit simd;
  ReductionTree tree;
  TileFrontEnd tile;
  LoadStoreUnit load_store;
  std::unique_ptr<TileUnit> own_tile;
};

Cluster::Cluster(const sc_core::sc_module_name& name, const Context& context, std::uint32_t number)
    : sc_module(name),
      context_(context),
      shared_("shared", context, number),
      global_("global", context),
      barrier_("barrier", context),
      dma_("dma", context, static_cast<std::uint32_t>(context.architecture.cores()) + number),
      cores_(context.architecture.integer("cluster.cores")) {
  global_.next(memory);
  dma_.shared(shared_);
  dma_.global(global_);
  if (context.architecture.choice("tile.placement") == "cluster")
    shared_tile_ = std::make_unique<TileUnit>("tile", context);
  for (std::size_t built = 0; built < cores_.size(); ++built) {
    const std::size_t i = context.options.build_in_reverse ? cores_.size() - 1 - built : built;
    cores_[i] = std::make_unique<CoreWithUnits>(("core" + std::to_string(i)).c_str(), *this,
                                                number * cores_.size() + i);
  }
}

Cluster::~Cluster() = default;

void Cluster::begin_launch(GroupQueue& queue) {
  const Architecture& architecture = context_.architecture;
  const LaunchSource& source = queue.source;
  const std::uint64_t by_slots =
      cores_.size() * architecture.integer("core.thread_slots") / source.launch.threads;
  const std::uint64_t by_memory =
      source.kernel.shared_bytes == 0
          ? by_slots
          : architecture.integer("shared.bytes") / source.kernel.shared_bytes;
  capacity_ = std::clamp<std::uint64_t>(std::min(by_slots, by_memory), 1,
                                        architecture.integer("cluster.groups"));
  queue_ = &queue;
  next_core_ = 0;
  for (const auto& unit : cores_) unit->core.begin_launch(source, queue.finished);
}

bool Cluster::take_group(Cycle start) {
  if (queue_->empty() || groups_.size() == capacity_) return false;
  ResidentGroup& group = groups_.emplace_back();
  group.index = queue_->taken++;
  group.source = queue_->source.open(group.index);
  group.running = queue_->source.launch.threads;
  group.threads.resize(group.running);
  group.running_on.resize(cores_.size());
  for (std::uint32_t i = 0; i < group.running; ++i) {
    HardwareThread& thread = group.threads[i];
    thread.source = &group.source->thread(i);
    thread.group = &group;
    thread.index = i;
    ++group.running_on[next_core_];
    cores_[next_core_]->core.add_thread(thread, start);
    next_core_ = (next_core_ + 1) % cores_.size();
  }
  warn_cores();
  return true;
}

void Cluster::halted(HardwareThread& thread) {
  ResidentGroup& group = *thread.group;
  group.drained = std::max(group.drained, thread.drained);
  const bool last_on_core = --group.running_on[thread.core->number() % cores_.size()] == 0;
  if (--group.running > 0) {
    if (last_on_core && !queue_->empty()) thread.core->expect_group(true);
    return;
  }
  const Cycle end = group.drained;
  // The next group takes the slots that this one leaves.
  next_core_ = group.threads.front().core->number() % cores_.size();
  groups_.remove_if([&](const ResidentGroup& held) { return &held == &group; });
  ++queue_->finished;
  queue_->end = std::max(queue_->end, end);
  if (queue_->sampler != nullptr) {
    const std::uint64_t skipped = queue_->sampler->group_finished(
        context_.statistics, queue_->end, queue_->source.launch.groups() - queue_->taken);
    queue_->taken += skipped;
    queue_->finished += skipped;
  }
  if (!take_group(end)) warn_cores();
}

// A new group arrives when an old one ends, which cannot surprise a core that is still running a
// thread of each.
void Cluster::warn_cores() {
  for (std::size_t i = 0; i < cores_.size(); ++i) {
    const auto absent = [i](const ResidentGroup& group) { return group.running_on[i] == 0; };
    cores_[i]->core.expect_group(!queue_->empty() && std::ranges::any_of(groups_, absent));
  }
}

void Cluster::check_finished() const {
  if (groups_.empty()) return;
  std::vector<StoppedThread> waiting;
  for (const HardwareThread* thread : groups_.front().at_barrier) {
    waiting.push_back({thread->group->index, thread->index, thread->next});
  }
  throw deadlock_fault(queue_->source, waiting);
}

void Cluster::end_launch(Cycle end) {
  for (const auto& unit : cores_) unit->core.end_launch(end);
}

}  // namespace hdcsim
