#include "workloads/hosts/dense.hpp"
#include "workloads/reference/mx.hpp"

namespace hdcsim {
namespace {

class MxAbsmax : public Host {
 public:
  Expectations reference(const Job& job) override {
    const Array& x = dense_matrix(job, "x", Type::u16, reference::kMxBlock, reference::kMxBlock);
    const reference::RowMaxima maxima = reference::mx_absmax(x.view<std::uint16_t>());
    return {{"interleaved", {Array::of(Type::u16, maxima.interleaved)}},
            {"linear", {Array::of(Type::u16, maxima.linear)}}};
  }
};

}  // namespace

std::unique_ptr<Host> mx_absmax_host() { return std::make_unique<MxAbsmax>(); }

}  // namespace hdcsim
