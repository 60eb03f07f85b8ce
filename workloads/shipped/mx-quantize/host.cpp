#include "workloads/hosts/dense.hpp"
#include "workloads/reference/mx.hpp"

namespace hdcsim {
namespace {

class MxQuantize : public Host {
 public:
  void prepare(Job& job) override { define_mx_format(job); }

  Expectations reference(const Job& job) override {
    const Array& x = job.array("x", Type::f32);
    const reference::MxMatrix blocks =
        reference::mx_quantize(x.view<float>(), x.columns(), job.text("type"));
    return {{"codes", {Array::of(Type::u8, blocks.codes)}},
            {"scales", {Array::of(Type::u8, blocks.scales)}},
            {"y", {Array::of(Type::f32, blocks.values)}}};
  }
};

}  // namespace

std::unique_ptr<Host> mx_quantize_host() { return std::make_unique<MxQuantize>(); }

}  // namespace hdcsim
