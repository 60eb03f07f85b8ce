#include "workloads/hosts/dense.hpp"
#include "workloads/reference/reduce.hpp"

namespace hdcsim {
namespace {

template <class T>
Expectations reduced(const Job& job, Type type) {
  const Array& x = dense_matrix(job, "x", type, job.size("rows"), job.size("columns"));
  const std::vector<T> y =
      reference::reduce(x.view<T>(), x.columns(), job.text("op"), job.integer("axis") == 1);
  return {{"y", {Array::of(type, y)}}};
}

class Reduce : public Host {
 public:
  Expectations reference(const Job& job) override {
    if (job.text("type") == "f64") return reduced<double>(job, Type::f64);
    if (job.text("type") == "i32") return reduced<std::int32_t>(job, Type::i32);
    return reduced<float>(job, Type::f32);
  }
};

}  // namespace

std::unique_ptr<Host> reduce_host() { return std::make_unique<Reduce>(); }

}  // namespace hdcsim
