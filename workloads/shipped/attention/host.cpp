#include "workloads/hosts/dense.hpp"
#include "workloads/shipped/attention/reference.hpp"

namespace hdcsim {
namespace {

class Attention : public Host {
 public:
  Expectations reference(const Job& job) override {
    const reference::AttentionShape shape{job.size("queries"), job.size("keys"), job.size("dim"),
                                          job.size("value_dim")};
    const auto matrix = [&](std::string_view name, std::size_t rows, std::size_t columns) {
      return dense_matrix(job, name, Type::f32, rows, columns).view<float>();
    };
    const reference::Attention head = reference::attention(
        matrix("q", shape.queries, shape.dim), matrix("k", shape.keys, shape.dim),
        matrix("v", shape.keys, shape.value_dim), shape, job.integer("causal") != 0);
    return {{"weights", {Array::of(Type::f32, head.weights)}},
            {"y", {Array::of(Type::f32, head.output)}}};
  }
};

}  // namespace

std::unique_ptr<Host> attention_host() { return std::make_unique<Attention>(); }

}  // namespace hdcsim
