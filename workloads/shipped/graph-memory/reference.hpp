// A whole graph in one integer hypervector, and the graph that can be read back from it.
#pragma once

#include "workloads/reference/binary.hpp"

namespace hdcsim::reference {

/// nodes x nodes. Entry (i, j) is the weight of the edge from i to j in steps, or 0 for none.
using Adjacency = std::vector<std::uint8_t>;

class GraphCode {
 public:
  GraphCode(const Space& space, std::size_t nodes, std::size_t steps, bool directed);

  /// The sum over the edges of tail xor head xor weight.
  [[nodiscard]] std::vector<std::int32_t> memorise(std::span<const std::uint8_t> graph) const;

  /// Each round takes the last one's graph out of the memory, and decides every pair afresh.
  [[nodiscard]] Adjacency reconstruct(std::span<const std::int32_t> memory,
                                      std::size_t rounds) const;

 private:
  /// An undirected edge belongs to its lower end.
  [[nodiscard]] bool owns(std::size_t tail, std::size_t head) const {
    return directed_ ? tail != head : tail < head;
  }
  /// The weight that best explains the residual, with the pair's own `believed` edge put back.
  [[nodiscard]] std::uint8_t decide(std::span<const std::int32_t> residual, const Hypervector& pair,
                                    std::uint8_t believed) const;

  Space space_;
  bool directed_;
  std::vector<Hypervector> tails_;
  std::vector<Hypervector> heads_;
  std::vector<Hypervector> weights_;  ///< from one step
};

/// 0 if either is all zeros.
double cosine_of(std::span<const std::int32_t> a, std::span<const std::int32_t> b);

struct ShortestPaths {
  std::vector<std::int32_t> distances;  ///< -1 where there is no path
  std::vector<std::int32_t> previous;   ///< the lowest node before each on a shortest path, or -1
};

ShortestPaths shortest_paths(std::span<const std::uint8_t> graph, std::size_t nodes,
                             std::size_t source);

}  // namespace hdcsim::reference
