#include "workloads/hosts/dense.hpp"
#include "workloads/reference/gemm.hpp"
#include "workloads/reference/mx.hpp"

namespace hdcsim {
namespace {

class MxGemm : public Host {
 public:
  void prepare(Job& job) override { define_mx_format(job); }

  Expectations reference(const Job& job) override {
    const reference::GemmShape shape{job.size("m"), job.size("n"), job.size("k")};
    const auto a = dense_matrix(job, "a", Type::f32, shape.m, shape.k).view<float>();
    const auto b = dense_matrix(job, "b", Type::f32, shape.k, shape.n).view<float>();
    const auto quantized = [&](std::span<const float> lines) {
      return reference::mx_quantize(lines, shape.k, job.text("type")).values;
    };
    const std::vector<float> columns = quantized(reference::transposed(b, shape.k, shape.n));
    const std::vector<float> c = reference::gemm(
        quantized(a), reference::transposed<float>(columns, shape.n, shape.k), shape);
    return {{"c", {Array::of(Type::f32, c)}}};
  }
};

}  // namespace

std::unique_ptr<Host> mx_gemm_host() { return std::make_unique<MxGemm>(); }

}  // namespace hdcsim
