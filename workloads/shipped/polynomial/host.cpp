#include "workloads/hosts/dense.hpp"
#include "workloads/reference/elementwise.hpp"

namespace hdcsim {
namespace {

class Polynomial : public Host {
 public:
  void prepare(Job& job) override { provide_terms(job, Type::f32); }

  Expectations reference(const Job& job) override {
    const std::span<const float> x = job.array("x", Type::f32).view<float>();
    std::vector<float> y(x.begin(), x.end());
    reference::polynomial(y, job.array("terms").view<float>());
    return {{"y", {Array::of(Type::f32, y)}}};
  }
};

}  // namespace

std::unique_ptr<Host> polynomial_host() { return std::make_unique<Polynomial>(); }

}  // namespace hdcsim
