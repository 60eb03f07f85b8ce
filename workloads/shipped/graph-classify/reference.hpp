// Classifying graphs by their structure alone, with cross-validation.
#pragma once

#include "workloads/reference/binary.hpp"

namespace hdcsim::reference {

/// Undirected graphs end to end, with nodes numbered through all of them.
struct GraphSet {
  std::span<const std::int32_t> first_nodes;       ///< of each graph, and one past the last
  std::span<const std::int32_t> first_neighbours;  ///< of each node, and one past the last
  std::span<const std::int32_t> neighbours;
  std::span<const std::int32_t> labels;
  std::span<const std::int32_t> folds;  ///< in which each graph is tested
};

/// Each node's place in its graph by falling PageRank, in fixed point. The lower node wins a tie.
std::vector<std::int32_t> rank_nodes(const GraphSet& graphs, std::size_t rounds);

/// A graph is the majority of its edges, and an edge the xor of the items of its ends' ranks.
std::vector<Word> encode_graphs(const Space& space, const GraphSet& graphs,
                                std::span<const std::int32_t> ranks);

/// For each fold, the majority of each class over the graphs of the other folds.
std::vector<Word> train_folds(const Space& space, const GraphSet& graphs,
                              std::span<const Word> vectors, std::size_t folds,
                              std::size_t classes);

/// The nearest class to each graph, among those of its fold.
std::vector<std::int32_t> test_folds(const Space& space, const GraphSet& graphs,
                                     std::span<const Word> vectors,
                                     std::span<const Word> class_vectors, std::size_t classes);

}  // namespace hdcsim::reference
