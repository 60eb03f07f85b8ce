#include <algorithm>

#include <fmt/core.h>

#include "workloads/hosts/classification.hpp"
#include "workloads/hosts/indices.hpp"
#include "workloads/hosts/samples.hpp"
#include "workloads/job/seeded_random.hpp"
#include "workloads/reference/classifiers.hpp"
#include "workloads/shipped/graph-classify/reference.hpp"
#include "workloads/shipped/graph-classify/tu_graphs.hpp"

namespace hdcsim {
namespace {

/// So that a fixed-point PageRank cannot overflow.
constexpr std::int32_t kMaxGraphNodes = 1 << 24;

/// Trees, in which each new node joins one of the last two, one of the first three, or any.
std::vector<LabelledGraph> synthetic_graphs(const Job& job) {
  constexpr std::size_t kGraphs = 90;
  SeededRandom random(job.integer("seed"), "graphs");
  const auto below = [&](std::int32_t end) { return static_cast<std::int32_t>(random.below(end)); };
  std::vector<LabelledGraph> graphs;
  for (std::size_t i = 0; i < kGraphs; ++i) {
    LabelledGraph& graph = graphs.emplace_back(LabelledGraph{std::to_string(i % 3), 16 + below(8)});
    for (std::int32_t node = 1; node < graph.nodes; ++node) {
      const std::array choices{node - 1 - below(std::min(node, 2)), below(std::min(node, 3)),
                               below(node)};
      graph.edges.emplace_back(node, choices.at(i % 3));
    }
  }
  return graphs;
}

/// Without those that have no nodes, in which there is nothing to classify.
std::vector<LabelledGraph> read_graphs(const Job& job) {
  std::vector<LabelledGraph> graphs = read_tu_graphs(job.text("graphs"));
  const std::size_t labelled = graphs.size();
  const auto first = std::ranges::find(graphs, 0, &LabelledGraph::nodes) - graphs.begin();
  std::erase_if(graphs, [](const LabelledGraph& graph) { return graph.nodes == 0; });
  if (graphs.size() < labelled) {
    job.warn(fmt::format(
        "graphs with a label but no nodes are left out: {} of {}, the first being graph {}{}.",
        labelled - graphs.size(), labelled, first + 1,
        first == std::ssize(graphs)
            ? "; if the labels have a header, remove it, as it shifts them all"
            : ""));
  }
  return graphs;
}

/// Lists each edge once from each end, however often the file did, and leaves out loops.
void provide_graphs(Job& job, const std::vector<LabelledGraph>& graphs) {
  std::vector<std::int32_t> first_nodes{0};
  std::vector<std::int32_t> first_neighbours{0};
  std::vector<std::int32_t> neighbours;
  for (const LabelledGraph& graph : graphs) {
    if (graph.nodes > kMaxGraphNodes)
      job.refuse(fmt::format("a graph has at most {} nodes", kMaxGraphNodes));
    std::vector<std::vector<std::int32_t>> lists(graph.nodes);
    for (const auto& [from, to] : graph.edges) {
      if (from == to) continue;
      lists[from].push_back(first_nodes.back() + to);
      lists[to].push_back(first_nodes.back() + from);
    }
    for (std::vector<std::int32_t>& list : lists) {
      std::ranges::sort(list);
      std::ranges::unique_copy(list, std::back_inserter(neighbours));
      first_neighbours.push_back(static_cast<std::int32_t>(neighbours.size()));
    }
    first_nodes.push_back(first_nodes.back() + graph.nodes);
  }
  job.provide("first_nodes", Array::of(Type::i32, first_nodes));
  job.provide("first_neighbours", Array::of(Type::i32, first_neighbours));
  job.provide("neighbours", Array::of(Type::i32, neighbours));
  job.constants["most_nodes"] =
      std::int64_t{std::ranges::max(graphs, {}, &LabelledGraph::nodes).nodes};
}

/// Shuffles the graphs, and deals each class in turn round the folds.
std::vector<std::int32_t> stratified_folds(const Job& job,
                                           const std::vector<std::int32_t>& labels) {
  const std::size_t count = job.size("folds");
  if (count < 2 || count > labels.size())
    job.refuse(fmt::format("'folds' must be from 2 to the number of graphs, {}", labels.size()));
  std::map<std::int32_t, std::vector<std::size_t>> by_class;
  for (const std::size_t graph : shuffled_rows(job, "folds", labels.size()))
    by_class[labels[graph]].push_back(graph);
  std::vector<std::int32_t> folds(labels.size());
  std::size_t dealt = 0;
  for (const auto& [label, graphs] : by_class) {
    for (const std::size_t graph : graphs)
      folds[graph] = static_cast<std::int32_t>(dealt++ % count);
  }
  return folds;
}

reference::GraphSet graphs_of(const Job& job) {
  const std::size_t nodes = job.array("first_neighbours").size() - 1;
  const auto neighbours = indices_in<std::int32_t>(job, "neighbours", nodes);
  return {starts_in<std::int32_t>(job, "first_nodes", nodes),
          starts_in<std::int32_t>(job, "first_neighbours", neighbours.size()), neighbours,
          indices_in<std::int32_t>(job, "labels", job.size("classes")),
          indices_in<std::int32_t>(job, "graph_folds", job.size("folds"))};
}

class GraphClassify : public Classifier {
 public:
  void prepare(Job& job) override {
    const std::vector<LabelledGraph> graphs =
        job.text("graphs").empty() ? synthetic_graphs(job) : read_graphs(job);
    provide_graphs(job, graphs);
    std::vector<std::string> labels(graphs.size());
    std::ranges::transform(graphs, labels.begin(), &LabelledGraph::label);
    const std::vector<std::string> classes = ordered_classes(labels);
    truth_ = class_indices(labels, classes);
    const PartRead read{.name = "graphs",
                        .file = reported_name(job.text("graphs")),
                        .rows = graphs.size(),
                        .labels = "their own"};
    review_data(job, classes, {{read, truth_, true, true}});
    job.provide("labels", Array::of(Type::i32, truth_));
    job.provide("graph_folds", Array::of(Type::i32, stratified_folds(job, truth_)));
    job.constants["classes"] = std::ssize(classes);
  }

  Expectations reference(const Job& job) override {
    const reference::GraphSet graphs = graphs_of(job);
    const reference::Space space = space_of(job);
    const std::size_t classes = job.size("classes");
    const auto ranks = reference::rank_nodes(graphs, job.size("rounds"));
    const auto vectors = reference::encode_graphs(space, graphs, ranks);
    auto class_vectors = reference::train_folds(space, graphs, vectors, job.size("folds"), classes);
    reference::flip_bits(space, class_vectors, reference::Purpose::class_fault,
                         job.real("class_faults"));
    const auto predictions = reference::test_folds(space, graphs, vectors, class_vectors, classes);
    return {{"ranks", {Array::of(Type::i32, ranks)}},
            {"graph_vectors", {Array::of(Type::u64, vectors)}},
            {"class_vectors", {Array::of(Type::u64, class_vectors)}},
            {"predictions", {Array::of(Type::i32, predictions)}}};
  }
};

}  // namespace

std::unique_ptr<Host> graph_classify_host() { return std::make_unique<GraphClassify>(); }

}  // namespace hdcsim
