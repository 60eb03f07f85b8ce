#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "isa/assembler/token.hpp"
#include "workloads/job/hollow_buffers.hpp"
#include "workloads/reference/gemm.hpp"
#include "workloads/shipped/network/topology.hpp"

namespace hdcsim {
namespace {

/// Where a layer's matrices start, in elements.
struct Offsets {
  std::uint64_t inputs = 0;
  std::uint64_t weights = 0;
  std::uint64_t outputs = 0;

  void pass(const Layer& layer, std::uint64_t products) {
    inputs += layer.m * layer.k * products;
    weights += layer.k * layer.n * products;
    outputs += layer.m * layer.n * products;
  }
};

template <class Sum>
std::vector<Sum> matrix_at(const Array& array, std::size_t first, std::size_t size) {
  std::vector<Sum> matrix(size);
  for (std::size_t i = 0; i < size; ++i) matrix[i] = static_cast<Sum>(array.value(first + i));
  return matrix;
}

/// Here, where the message can name the layer and not just a buffer.
void require_room(const Job& job, const Layer& layer, const Offsets& end) {
  const std::uint64_t element_bytes = bytes_of(parse_type(job.text("type")).value_or(Type::i8));
  const auto fit_in = [&](std::uint64_t bytes) {
    return std::max(end.inputs, end.weights) <= bytes / element_bytes &&
           end.outputs <= bytes / sizeof(float);
  };
  const std::uint64_t most = job.timing_plan ? kMaxHollowBytes : kMaxArrayBytes;
  if (fit_in(most)) return;
  throw InputError(
      {job.text("topology"), layer.line},
      fmt::format("with layer '{}', the network's inputs, weights or outputs pass the limit of {} "
                  "GiB; {}",
                  layer.name, most >> 30,
                  job.timing_plan || !fit_in(kMaxHollowBytes)
                      ? "split it up"
                      : "--mode timing needs no values, and can still time it"));
}

class Network : public Host {
 public:
  void prepare(Job& job) override {
    topology_ = read_topology(job.text("topology"),
                              job.text("bad_rows") == "skip" ? BadRows::skip : BadRows::refuse);
    job.constants["layer_count"] = std::ssize(topology_.layers);
    if (job.size("tile") == 0 && job.integer("side_by_side") != 0) join_small_layers(job);
    std::vector<std::uint64_t> table;
    Offsets at;
    for (const Layer& layer : topology_.layers) {
      table.insert(table.end(),
                   {layer.m, layer.n, layer.k, layer.products, at.inputs, at.weights, at.outputs});
      const Offsets from = at;
      at.pass(layer, layer.products);
      require_room(job, layer, at);
      parts_.push_back({add_launch(job, layer, from),
                        {{"inputs", {from.inputs, at.inputs}},
                         {"weights", {from.weights, at.weights}},
                         {"outputs", {from.outputs, at.outputs}}}});
    }
    const std::size_t layers = topology_.layers.size();
    job.provide("layers", Array::of(Type::i64, table, {layers, table.size() / layers}));
    job.constants["input_elements"] = static_cast<std::int64_t>(at.inputs);
    job.constants["weight_elements"] = static_cast<std::int64_t>(at.weights);
    job.constants["output_elements"] = static_cast<std::int64_t>(at.outputs);
    job.constants["macs"] = static_cast<std::int64_t>(topology_.macs);
    end_ = at;
  }

  Expectations reference(const Job& job) override { return expect(job, 0, parts_.size()); }

  [[nodiscard]] std::vector<Part> parts() const override { return parts_; }
  Expectations reference_of_part(const Job& job, std::size_t part) override {
    return expect(job, part, part + 1);
  }

  [[nodiscard]] Metrics remarks() const override {
    Metrics metrics;
    if (!topology_.ignored.empty())
      metrics.emplace_back("ignored_columns",
                           fmt::format("{}", fmt::join(topology_.ignored, ", ")));
    if (!topology_.skipped_lines.empty())
      metrics.emplace_back("skipped_lines",
                           fmt::format("{}", fmt::join(topology_.skipped_lines, ", ")));
    return metrics;
  }

 private:
  /// Neighbours of one shape become one layer, where one alone has too few blocks for the clusters.
  void join_small_layers(const Job& job) {
    const std::size_t rows = job.count("machine.tile.rows");
    const std::size_t columns = job.count("machine.tile.columns");
    const std::vector<Layer> layers = std::exchange(topology_.layers, {});
    for (auto first = layers.begin(); first != layers.end();) {
      const std::uint64_t blocks =
          first->products * ((first->m + rows - 1) / rows) * ((first->n + columns - 1) / columns);
      const auto end = std::find_if(first + 1, layers.end(), [&](const Layer& next) {
        return blocks >= job.size("machine.clusters") || next.m != first->m || next.n != first->n ||
               next.k != first->k;
      });
      Layer& joined = topology_.layers.emplace_back(*first);
      if (end - first > 1) joined.name += " to " + (end - 1)->name;
      while (++first != end) joined.products += first->products;
    }
  }

  /// Returns its name. Those with one name would be reported as one, so a repeat gets its line.
  std::string add_launch(Job& job, const Layer& layer, const Offsets& at) {
    std::string name = layer.name;
    std::ranges::replace_if(name, [](unsigned char c) { return c < ' '; }, ' ');
    while (name.empty() || !names_.insert(name).second)
      name += fmt::format(" (line {})", layer.line);
    job.more_statements +=
        fmt::format("layer({}, {}, {}, {}, {}, {}, {}, {})\n", quoted_string(name), layer.products,
                    layer.m, layer.n, layer.k, at.inputs, at.weights, at.outputs);
    const std::uint64_t side = 8 * std::max<std::uint64_t>(job.size("tile"), 1);
    const std::uint64_t blocks = ((layer.m + side - 1) / side) * ((layer.n + side - 1) / side);
    job.launches.push_back(
        {.name = name,
         .kernel = "layer",
         .groups_x = static_cast<std::uint32_t>(std::min<std::uint64_t>(blocks, INT32_MAX)),
         .threads = 4});
    job.launches.push_back({.name = name, .kernel = "advance"});
    return name;
  }

  /// The outputs of the layers from `first` to before `end`.
  [[nodiscard]] Expectations expect(const Job& job, std::size_t first, std::size_t end) const {
    return job.text("type") == "i8" ? multiply<std::int32_t>(job, Type::i32, first, end)
                                    : multiply<float>(job, Type::f32, first, end);
  }

  template <class Sum>
  [[nodiscard]] Expectations multiply(const Job& job, Type sum_type, std::size_t first,
                                      std::size_t end) const {
    const Array& inputs = job.array("inputs");
    const Array& weights = job.array("weights");
    if (inputs.size() != end_.inputs || weights.size() != end_.weights)
      job.refuse("'inputs' and 'weights' must have input_elements and weight_elements");
    const auto& start = parts_.at(first).stretches;
    Expectations expected;
    Array& outputs = expected["outputs"].values = Array(
        sum_type, {parts_.at(end - 1).stretches.at("outputs").second - start.at("outputs").first});
    Offsets at{start.at("inputs").first, start.at("weights").first};
    for (const Layer& layer : std::span(topology_.layers).subspan(first, end - first)) {
      for (std::uint64_t i = 0; i < layer.products; ++i, at.pass(layer, 1)) {
        const std::vector<Sum> c = reference::gemm(
            matrix_at<Sum>(inputs, at.inputs, layer.m * layer.k),
            matrix_at<Sum>(weights, at.weights, layer.k * layer.n), {layer.m, layer.n, layer.k});
        std::ranges::copy(c, outputs.view<Sum>().subspan(at.outputs).begin());
      }
    }
    return expected;
  }

  Topology topology_;
  std::vector<Part> parts_;
  Offsets end_;
  std::set<std::string> names_;
};

}  // namespace

std::unique_ptr<Host> network_host() { return std::make_unique<Network>(); }

}  // namespace hdcsim
