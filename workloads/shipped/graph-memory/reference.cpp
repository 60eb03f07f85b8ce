#include "workloads/shipped/graph-memory/reference.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <queue>

namespace hdcsim::reference {

GraphCode::GraphCode(const Space& space, std::size_t nodes, std::size_t steps, bool directed)
    : space_(space), directed_(directed) {
  for (std::size_t node = 0; node < nodes; ++node) {
    tails_.push_back(space.random(Purpose::item, node));
    heads_.push_back(directed ? space.rotated(tails_.back(), 1) : tails_.back());
  }
  for (std::size_t step = 1; step <= steps; ++step) {
    const auto chance = static_cast<std::uint32_t>((steps - step) * 32768 / steps);
    weights_.push_back(space.biased(Purpose::level, 0, chance));
  }
}

std::vector<std::int32_t> GraphCode::memorise(std::span<const std::uint8_t> graph) const {
  Bundle bundle(space_);
  for (std::size_t tail = 0; tail < tails_.size(); ++tail) {
    for (std::size_t head = 0; head < heads_.size(); ++head) {
      const std::uint8_t weight = graph[tail * heads_.size() + head];
      if (weight == 0 || !owns(tail, head)) continue;
      bundle.add(std::array{tails_[tail].data(), heads_[head].data(), weights_[weight - 1].data()});
    }
  }
  std::vector<std::int32_t> memory(space_.dimension());
  bundle.add_to(memory);
  return memory;
}

std::uint8_t GraphCode::decide(std::span<const std::int32_t> residual, const Hypervector& pair,
                               std::uint8_t believed) const {
  const auto dimension = static_cast<std::int64_t>(space_.dimension());
  std::int64_t best = dimension / 2;
  std::size_t winner = 0;
  for (std::size_t step = 0; step < weights_.size(); ++step) {
    std::int64_t score = dot_bipolar(residual, bound(pair, weights_[step]));
    if (believed > 0) {
      score += dimension;
      for (const Word word : bound(weights_[believed - 1], weights_[step]))
        score -= std::int64_t{2} * std::popcount(word);
    }
    if (score > best) {
      best = score;
      winner = step + 1;
    }
  }
  return static_cast<std::uint8_t>(winner);
}

Adjacency GraphCode::reconstruct(std::span<const std::int32_t> memory, std::size_t rounds) const {
  const std::size_t nodes = tails_.size();
  Adjacency graph(nodes * nodes);
  Adjacency before;
  for (std::size_t round = 0; round < rounds && graph != before; ++round) {
    before = graph;
    std::vector<std::int32_t> residual = memorise(graph);
    std::ranges::transform(memory, residual, residual.begin(), std::minus{});
    for (std::size_t tail = 0; tail < nodes; ++tail) {
      for (std::size_t head = 0; head < nodes; ++head) {
        if (!owns(tail, head)) continue;
        std::uint8_t& weight = graph[tail * nodes + head];
        weight = decide(residual, bound(tails_[tail], heads_[head]), weight);
        if (!directed_) graph[head * nodes + tail] = weight;
      }
    }
  }
  return graph;
}

double cosine_of(std::span<const std::int32_t> a, std::span<const std::int32_t> b) {
  const double lengths = std::sqrt(static_cast<double>(dot_product(a, a))) *
                         std::sqrt(static_cast<double>(dot_product(b, b)));
  return lengths == 0 ? 0 : static_cast<double>(dot_product(a, b)) / lengths;
}

// Dijkstra's method.
ShortestPaths shortest_paths(std::span<const std::uint8_t> graph, std::size_t nodes,
                             std::size_t source) {
  struct Arrival {
    std::int32_t distance;
    std::int32_t previous;
    std::size_t node;
    auto operator<=>(const Arrival&) const = default;
  };
  ShortestPaths paths{std::vector<std::int32_t>(nodes, -1), std::vector<std::int32_t>(nodes, -1)};
  std::priority_queue<Arrival, std::vector<Arrival>, std::greater<>> arrivals;
  arrivals.push({0, -1, source});
  while (!arrivals.empty()) {
    const Arrival first = arrivals.top();
    arrivals.pop();
    if (paths.distances[first.node] >= 0) continue;
    paths.distances[first.node] = first.distance;
    paths.previous[first.node] = first.previous;
    for (std::size_t head = 0; head < nodes; ++head) {
      const std::uint8_t weight = graph[first.node * nodes + head];
      if (weight > 0 && paths.distances[head] < 0)
        arrivals.push({first.distance + weight, static_cast<std::int32_t>(first.node), head});
    }
  }
  return paths;
}

}  // namespace hdcsim::reference
