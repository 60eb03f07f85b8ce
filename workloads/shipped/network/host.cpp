#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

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
    std::vector<std::uint64_t> table;
    Offsets at;
    for (const Layer& layer : topology_.layers) {
      table.insert(table.end(),
                   {layer.m, layer.n, layer.k, layer.products, at.inputs, at.weights, at.outputs});
      at.pass(layer, layer.products);
      require_room(job, layer, at);
      add_launch(job, layer);
    }
    const std::size_t layers = topology_.layers.size();
    job.provide("layers", Array::of(Type::i64, table, {layers, table.size() / layers}));
    job.constants["input_elements"] = static_cast<std::int64_t>(at.inputs);
    job.constants["weight_elements"] = static_cast<std::int64_t>(at.weights);
    job.constants["output_elements"] = static_cast<std::int64_t>(at.outputs);
    job.constants["macs"] = static_cast<std::int64_t>(topology_.macs);
    end_ = at;
  }

  Expectations reference(const Job& job) override {
    return job.text("type") == "i8" ? expect<std::int32_t>(job, Type::i32)
                                    : expect<float>(job, Type::f32);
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
  /// Launches with one name would be reported as one, so a repeated name gets its line.
  void add_launch(Job& job, const Layer& layer) {
    std::string name = layer.name;
    std::ranges::replace_if(name, [](unsigned char c) { return c < ' '; }, ' ');
    while (name.empty() || !names_.insert(name).second)
      name += fmt::format(" (line {})", layer.line);
    const std::uint64_t side = 8 * std::max<std::uint64_t>(job.size("tile"), 1);
    const std::uint64_t blocks = ((layer.m + side - 1) / side) * ((layer.n + side - 1) / side);
    job.launches.push_back(
        {.name = name,
         .kernel = "layer",
         .groups_x = static_cast<std::uint32_t>(std::min<std::uint64_t>(blocks, INT32_MAX)),
         .threads = 4});
    job.launches.push_back({.name = name, .kernel = "advance"});
  }

  template <class Sum>
  [[nodiscard]] Expectations expect(const Job& job, Type sum_type) const {
    const Array& inputs = job.array("inputs");
    const Array& weights = job.array("weights");
    if (inputs.size() != end_.inputs || weights.size() != end_.weights)
      job.refuse("'inputs' and 'weights' must have input_elements and weight_elements");
    Expectations expected;
    Array& outputs = expected["outputs"].values = Array(sum_type, {end_.outputs});
    Offsets at;
    for (const Layer& layer : topology_.layers) {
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
  Offsets end_;
  std::set<std::string> names_;
};

}  // namespace

std::unique_ptr<Host> network_host() { return std::make_unique<Network>(); }

}  // namespace hdcsim
