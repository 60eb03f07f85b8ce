#include "models/machine/cluster.hpp"

namespace hdcsim {

Cluster::Cluster(const sc_core::sc_module_name& name, const Context& context)
    : sc_module(name),
      context_(context),
      global_("global", context),
      cores_(context.architecture.integer("cluster.cores")) {
  global_.next(memory);
  // In the clock, all the cores come first, and then all the units of each kind that acts.
  Context inner = context;
  inner.actor = static_cast<std::uint32_t>(context.architecture.cores()) + context.cluster;
  for (const Declarations& block : all_declarations()) {
    if (block.in_cluster == nullptr) continue;
    if (auto unit = block.in_cluster(block.name.c_str(), inner)) units_.push_back(std::move(unit));
    if (block.acts)
      inner.actor += static_cast<std::uint32_t>(context.architecture.integer("clusters"));
  }
  for (std::size_t built = 0; built < cores_.size(); ++built) {
    const std::size_t i = context.options.build_in_reverse ? cores_.size() - 1 - built : built;
    inner.actor = static_cast<std::uint32_t>(context.cluster * cores_.size() + i);
    cores_[i] = std::make_unique<Core>(("core" + std::to_string(i)).c_str(), inner, units_);
    cores_[i]->cluster(*this);
  }
}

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
  for (const auto& unit : units_) unit->begin_launch(source);
  for (const auto& core : cores_) core->begin_launch(source, queue.finished);
}

// Far past the buffers. The distance is an odd number of lines, so threads use different sets.
std::uint64_t Cluster::spill_address(std::uint64_t place, std::uint32_t thread) const {
  constexpr std::uint64_t kApart = (std::uint64_t{1} << 28) + std::uint64_t{37} * 4096 + 1152;
  const std::uint64_t group = context_.cluster * capacity_ + place;
  return segment_address(1024) + (group * queue_->source.launch.threads + thread) * kApart;
}

bool Cluster::take_group(Cycle start) {
  if (queue_->empty() || groups_.size() == capacity_) return false;
  std::uint64_t place = 0;
  while (std::ranges::count(groups_, place, &ResidentGroup::place) > 0) ++place;
  ResidentGroup& group = groups_.emplace_back();
  group.place = place;
  const std::uint64_t index = queue_->taken++;
  group.source = queue_->source.open(index);
  group.running = queue_->source.launch.threads;
  group.threads = std::vector<HardwareThread>(group.running);
  group.running_on.resize(cores_.size());
  for (std::uint32_t i = 0; i < group.running; ++i) {
    HardwareThread& thread = group.threads[i];
    thread.source = &group.source->thread(i);
    thread.group = &group;
    thread.group_index = index;
    thread.index = i;
    thread.spill_address = spill_address(group.place, i);
    ++group.running_on[next_core_];
    cores_[next_core_]->add_thread(thread, start);
    next_core_ = (next_core_ + 1) % cores_.size();
  }
  warn_cores();
  return true;
}

void Cluster::ended(HardwareThread& thread) {
  ResidentGroup& group = *thread.group;
  group.drained = std::max(group.drained, thread.drained);
  const bool last_on_core = --group.running_on[thread.core->number() % cores_.size()] == 0;
  if (--group.running > 0) {
    if (last_on_core && !queue_->empty()) thread.core->expect_group(true);
    return;
  }
  const Cycle end = group.drained;
  const std::uint64_t index = thread.group_index;
  // The next group takes the slots that this one leaves.
  next_core_ = group.threads.front().core->number() % cores_.size();
  groups_.remove_if([&](const ResidentGroup& held) { return &held == &group; });
  ++queue_->finished;
  queue_->end = std::max(queue_->end, end);
  if (queue_->sampler != nullptr) {
    const std::uint64_t skipped =
        queue_->sampler->replace(index, end, queue_->taken) - queue_->taken;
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
    cores_[i]->expect_group(!queue_->empty() && std::ranges::any_of(groups_, absent));
  }
}

void Cluster::check_finished() const {
  if (groups_.empty()) return;
  std::vector<StoppedThread> waiting;
  for (const HardwareThread& thread : groups_.front().threads) {
    if (!thread.halted) waiting.push_back({thread.group_index, thread.index, thread.next});
  }
  throw deadlock_fault(queue_->source, waiting);
}

void Cluster::end_launch(Cycle end) {
  for (const auto& core : cores_) core->end_launch(end);
}

}  // namespace hdcsim
