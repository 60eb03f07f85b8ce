#include "workloads/shipped/graph-classify/reference.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace hdcsim::reference {
namespace {

constexpr std::int64_t kOne = std::int64_t{1} << 32;
constexpr std::int64_t kDampingPercent = 85;

std::span<const std::int32_t> neighbours_of(const GraphSet& graphs, std::size_t node) {
  const std::int32_t first = graphs.first_neighbours[node];
  return graphs.neighbours.subspan(first, graphs.first_neighbours[node + 1] - first);
}

}  // namespace

std::vector<std::int32_t> rank_nodes(const GraphSet& graphs, std::size_t rounds) {
  const std::size_t nodes = graphs.first_nodes.back();
  std::vector<std::int64_t> scores(nodes, kOne);
  std::vector<std::int64_t> shares(nodes);
  for (std::size_t round = 0; round < rounds; ++round) {
    for (std::size_t node = 0; node < nodes; ++node)
      shares[node] =
          scores[node] / std::max<std::int64_t>(std::ssize(neighbours_of(graphs, node)), 1);
    for (std::size_t node = 0; node < nodes; ++node) {
      std::uint64_t received = 0;  // wraps, if a caller lists edges from one end only
      for (const std::int32_t neighbour : neighbours_of(graphs, node))
        received += shares[neighbour];
      scores[node] =
          static_cast<std::int64_t>(kDampingPercent * received + (100 - kDampingPercent) * kOne) /
          100;
    }
  }
  std::vector<std::int32_t> order(nodes);
  std::iota(order.begin(), order.end(), 0);
  std::vector<std::int32_t> ranks(nodes);
  for (std::size_t graph = 0; graph < graphs.labels.size(); ++graph) {
    const std::int32_t first = graphs.first_nodes[graph];
    const auto members = std::span(order).subspan(first, graphs.first_nodes[graph + 1] - first);
    std::ranges::sort(members, {},
                      [&](std::int32_t node) { return std::pair(-scores[node], node); });
    std::int32_t rank = 0;
    for (const std::int32_t node : members) ranks[node] = rank++;
  }
  return ranks;
}

std::vector<Word> encode_graphs(const Space& space, const GraphSet& graphs,
                                std::span<const std::int32_t> ranks) {
  const Hypervector ties = space.random(Purpose::tie);
  const std::vector<Word> items = space.items(std::ranges::max(ranks) + 1);
  const auto item = [&](std::int32_t node) { return space.row(items, ranks[node]).data(); };
  Bundle bundle(space);
  std::vector<Word> vectors;
  for (std::size_t graph = 0; graph < graphs.labels.size(); ++graph) {
    bundle.clear();
    for (std::int32_t node = graphs.first_nodes[graph]; node < graphs.first_nodes[graph + 1];
         ++node) {
      for (const std::int32_t neighbour : neighbours_of(graphs, node)) {
        if (neighbour < node) bundle.add(std::array{item(node), item(neighbour)});
      }
    }
    const Hypervector vector = bundle.majority(ties);
    vectors.insert(vectors.end(), vector.begin(), vector.end());
  }
  return vectors;
}

std::vector<Word> train_folds(const Space& space, const GraphSet& graphs,
                              std::span<const Word> vectors, std::size_t folds,
                              std::size_t classes) {
  const Hypervector ties = space.random(Purpose::tie);
  Bundle bundle(space);
  std::vector<Word> class_vectors;
  for (std::size_t row = 0; row < folds * classes; ++row) {
    const auto fold = static_cast<std::int32_t>(row / classes);
    const auto label = static_cast<std::int32_t>(row % classes);
    bundle.clear();
    for (std::size_t graph = 0; graph < graphs.labels.size(); ++graph) {
      if (graphs.labels[graph] == label && graphs.folds[graph] != fold)
        bundle.add(std::array{space.row(vectors, graph).data()});
    }
    const Hypervector vector = bundle.majority(ties);
    class_vectors.insert(class_vectors.end(), vector.begin(), vector.end());
  }
  return class_vectors;
}

std::vector<std::int32_t> test_folds(const Space& space, const GraphSet& graphs,
                                     std::span<const Word> vectors,
                                     std::span<const Word> class_vectors, std::size_t classes) {
  const std::size_t model = classes * space.words();
  std::vector<std::int32_t> predictions(graphs.labels.size());
  for (std::size_t graph = 0; graph < predictions.size(); ++graph) {
    predictions[graph] = nearest(space.row(vectors, graph),
                                 class_vectors.subspan(graphs.folds[graph] * model, model));
  }
  return predictions;
}

}  // namespace hdcsim::reference
