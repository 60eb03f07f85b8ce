// Labelled graphs in the folder format of the TU Dortmund collection.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace hdcsim {

struct LabelledGraph {
  std::string label;
  std::int32_t nodes = 0;  ///< some published sets have graphs with none
  /// As listed, between nodes that count from 0 in each graph.
  std::vector<std::pair<std::int32_t, std::int32_t>> edges;
};

/// Reads NAME_A.txt, NAME_graph_indicator.txt and NAME_graph_labels.txt, and no other file.
std::vector<LabelledGraph> read_tu_graphs(const std::filesystem::path& folder);

}  // namespace hdcsim
