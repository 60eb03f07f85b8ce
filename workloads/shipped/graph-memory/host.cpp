#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "workloads/data/matrix_market.hpp"
#include "workloads/hosts/classification.hpp"
#include "workloads/hosts/indices.hpp"
#include "workloads/job/seeded_random.hpp"
#include "workloads/shipped/graph-memory/reference.hpp"

namespace hdcsim {
namespace {

constexpr std::size_t kMaxNodes = 4096;

/// The magnitudes of a square matrix, without its diagonal.
Array read_graph(const std::string& file) {
  const SparseMatrix matrix = read_matrix_market(file);
  if (matrix.rows != matrix.columns || matrix.rows == 0 || matrix.rows > kMaxNodes) {
    throw InputError({file},
                     fmt::format("it is {} x {}, but a graph is a square matrix of 1 to {} nodes",
                                 matrix.rows, matrix.columns, kMaxNodes));
  }
  Array graph = matrix.dense();
  const std::span<float> weights = graph.view<float>();
  for (std::size_t i = 0; i < weights.size(); ++i) {
    weights[i] = i / matrix.rows == i % matrix.rows ? 0 : std::abs(weights[i]);
    if (std::isfinite(weights[i])) continue;
    throw InputError({file}, fmt::format("the edge from {} to {} has no finite weight",
                                         i / matrix.rows + 1, i % matrix.rows + 1));
  }
  return graph;
}

/// A one-way ring, so that every node can be reached, and random chords. Weights are 1 to 4.
Array synthetic_graph(const Job& job) {
  constexpr std::size_t kNodes = 20;
  SeededRandom random(job.integer("seed"), "graph");
  Array graph(Type::f32, {kNodes, kNodes});
  for (std::size_t tail = 0; tail < kNodes; ++tail) {
    for (const std::size_t ahead :
         {std::uint64_t{1}, 2 + random.below(kNodes - 2), 2 + random.below(kNodes - 2)})
      graph.set_value(tail * kNodes + (tail + ahead) % kNodes,
                      static_cast<double>(1 + random.below(4)));
  }
  return graph;
}

/// Without the edges between a quarter of the pairs of nodes.
Array thinned(const Job& job, Array graph) {
  SeededRandom random(job.integer("seed"), "other");
  const std::size_t nodes = graph.rows();
  const std::span<float> weights = graph.view<float>();
  for (std::size_t i = 0; i < nodes; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (random.below(4) == 0) weights[i * nodes + j] = weights[j * nodes + i] = 0;
    }
  }
  return graph;
}

/// The weight of one step. Equal weights are one step, and small whole numbers stay exact.
double step_of(const std::vector<float>& weights, std::size_t levels) {
  const double most = std::ranges::max(weights);
  if (most == 0) return 1;
  if (std::ranges::all_of(weights, [&](float w) { return w == 0 || w == most; })) return most;
  const bool whole = std::ranges::all_of(weights, [](float w) { return w == std::trunc(w); });
  return whole && most <= static_cast<double>(levels) ? 1 : most / static_cast<double>(levels);
}

/// The nearest number of steps, but at least one for any edge.
std::uint8_t in_steps(float weight, double step) {
  return weight == 0 ? 0 : static_cast<std::uint8_t>(std::max(std::lround(weight / step), 1L));
}

bool is_symmetric(const Array& graph) {
  const std::size_t nodes = graph.rows();
  const std::span<const std::uint8_t> weights = graph.view<std::uint8_t>();
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] != weights[i % nodes * nodes + i / nodes]) return false;
  }
  return true;
}

Metrics reconstruction_metrics(const Job& job) {
  const auto graph = job.array("adjacency").view<std::uint8_t>();
  const auto found = job.array("reconstructed", Type::u8).view<std::uint8_t>();
  const auto count = [&](auto holds) {
    std::int64_t pairs = 0;
    for (std::size_t i = 0; i < std::min(graph.size(), found.size()); ++i)
      pairs += holds(graph[i], found[i]) ? 1 : 0;
    return job.integer("directed") != 0 ? pairs : pairs / 2;
  };
  return {{"nodes", job.integer("nodes")},
          {"edges", count([](int is, int) { return is > 0; })},
          {"recovered_edges", count([](int is, int seems) { return is > 0 && seems > 0; })},
          {"false_edges", count([](int is, int seems) { return is == 0 && seems > 0; })},
          {"wrong_weights",
           count([](int is, int seems) { return is > 0 && seems > 0 && is != seems; })}};
}

class GraphMemory : public Host {
 public:
  void prepare(Job& job) override {
    const Array graph =
        job.text("graph").empty() ? synthetic_graph(job) : read_graph(job.text("graph"));
    const Array other =
        job.text("other").empty() ? thinned(job, graph) : read_graph(job.text("other"));
    const std::size_t nodes = graph.rows();
    if (other.rows() != nodes) {
      throw InputError(
          {job.text("other")},
          fmt::format("it has {} nodes, and the graph to match has {}", other.rows(), nodes));
    }
    target_ = job.size("target") == 0 ? nodes : job.size("target");
    if (job.size("source") == 0 || job.size("source") > nodes || target_ > nodes)
      job.refuse(fmt::format("'source' and 'target' must be nodes, from 1 to {}", nodes));
    const std::size_t levels = job.size("levels");
    if (levels == 0 || levels > UINT8_MAX) job.refuse("'levels' must be from 1 to 255");

    std::vector<float> weights(graph.view<float>().begin(), graph.view<float>().end());
    weights.insert(weights.end(), other.view<float>().begin(), other.view<float>().end());
    step_ = step_of(weights, levels);
    bool directed = false;
    for (const auto& [name, given] :
         {std::pair{"adjacency", &graph}, {"other_adjacency", &other}}) {
      Array steps(Type::u8, given->shape());
      std::ranges::transform(given->view<float>(), steps.view<std::uint8_t>().begin(),
                             [&](float weight) { return in_steps(weight, step_); });
      directed = directed || !is_symmetric(steps);
      job.provide(name, std::move(steps));
    }
    job.constants["nodes"] = static_cast<std::int64_t>(nodes);
    job.constants["steps"] = std::max<std::int64_t>(in_steps(std::ranges::max(weights), step_), 1);
    job.constants["directed"] = std::int64_t{directed ? 1 : 0};
  }

  Expectations reference(const Job& job) override {
    const std::size_t nodes = job.size("nodes");
    const reference::GraphCode code(space_of(job), nodes, job.size("steps"),
                                    job.integer("directed") != 0);
    const auto memorised = [&](std::string_view graph) {
      return code.memorise(indices_in<std::uint8_t>(job, graph, job.size("steps") + 1));
    };
    const auto memory = memorised("adjacency");
    const auto other = memorised("other_adjacency");
    const reference::Adjacency found = code.reconstruct(memory, job.size("rounds"));
    const reference::ShortestPaths paths =
        reference::shortest_paths(found, nodes, job.size("source") - 1);
    return {
        {"memory", {Array::of(Type::i32, memory)}},
        {"reconstructed", {Array::of(Type::u8, found)}},
        {"similarity", {Array::of(Type::f64, std::vector{reference::cosine_of(memory, other)})}},
        {"distances", {Array::of(Type::i32, paths.distances)}},
        {"previous", {Array::of(Type::i32, paths.previous)}}};
  }

  Metrics score(const Job& job) override {
    Metrics metrics = reconstruction_metrics(job);
    metrics.emplace_back("similarity", job.array("similarity").value(0));
    const double distance = job.array("distances").value(target_ - 1);
    metrics.emplace_back("path", distance < 0 ? "none" : path(job));
    metrics.emplace_back("path_length", distance < 0 ? -1 : distance * step_);
    return metrics;
  }

 private:
  /// Follows `previous` back from the target, and no further than a right answer could go.
  [[nodiscard]] std::string path(const Job& job) const {
    const auto previous = job.array("previous", Type::i32).view<std::int32_t>();
    std::string text = std::to_string(target_);
    std::size_t node = previous[target_ - 1];
    for (std::size_t hops = 0; node < previous.size() && hops < previous.size(); ++hops) {
      text.insert(0, fmt::format("{} ", node + 1));
      node = previous[node];
    }
    return text;
  }

  std::size_t target_ = 0;  ///< from 1
  double step_ = 1;
};

}  // namespace

std::unique_ptr<Host> graph_memory_host() { return std::make_unique<GraphMemory>(); }

}  // namespace hdcsim
