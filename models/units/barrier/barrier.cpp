// A cluster's barrier unit. It counts arrivals one at a time.
#include <map>
#include <vector>

#include "models/kernel/unit.hpp"
#include "models/physical/bill.hpp"

namespace hdcsim {
namespace {

class Barrier : public Unit {
 public:
  using Unit::Unit;

  void add_routes(Routes& routes) override;
  void begin_launch(const LaunchSource& source) override { group_size_ = source.launch.threads; }

 private:
  void arrive(ThreadState& thread, Cycle cycle);

  Cause cause_ = cause_named("barrier");
  Cycle interval_ = integer("barrier.interval");
  Cycle latency_ = integer("barrier.latency");
  Cycle free_ = 0;
  std::uint32_t group_size_ = 0;
  std::map<std::uint64_t, std::vector<ThreadState*>> waiting_;  ///< by group
  std::uint64_t& releases_ = counter("barrier.releases");
};

void describe_barrier(Bill& bill) {
  constexpr double kCountBits = 11;
  const double across = bill.wires(1, bill.cluster_mm).nanoseconds;
  bill.in_each_cluster(bill.flip_flops(bill.size("cluster.groups") * kCountBits) +
                       bill.within("barrier.interval", bill.counter(kCountBits), 0) +
                       bill.within("barrier.latency", bill.comparator(kCountBits), 1, 2 * across));
}

void Barrier::add_routes(Routes& routes) {
  const auto execute = [this](const Record&, Cycle cycle, ThreadState& thread) {
    arrive(thread, cycle);
    return Wait{};
  };
  routes.add({"barrier"}, {.shared = true, .parks = true, .execute = execute});
}

void Barrier::arrive(ThreadState& thread, Cycle cycle) {
  free_ = std::max(free_, cycle) + interval_;
  std::vector<ThreadState*>& arrived = waiting_[thread.group_index];
  arrived.push_back(&thread);
  if (arrived.size() < group_size_) return;
  ++releases_;
  for (ThreadState* waiting : arrived) waiting->wake({free_ + latency_, cause_});
  waiting_.erase(thread.group_index);
}

}  // namespace

Declarations barrier_unit() {
  // clang-format off
  return {.title = "Barrier", .place = 80, .parameters = {
    cycles_parameter("barrier.interval", 1, "To count each arrival.", 0),
    cycles_parameter("barrier.latency", 8, "From counting the last arrival until the threads go on."),
  }, .counters = {
    {"barrier.releases", "barriers", "At which a whole group met."},
  }, .causes = {
    {"barrier", "waited at a barrier", 95},
  }, .ideals = {
    {.name = "barrier", .description = "Release one cycle after the last arrival", .signs = {"barrier.releases"}, .fastest = {"barrier."}, .place = 95},
  }, .costs = {{"barrier", describe_barrier}}, .in_cluster = build_unit<Barrier>};
  // clang-format on
}

}  // namespace hdcsim
