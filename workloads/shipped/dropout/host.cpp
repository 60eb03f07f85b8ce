#include "workloads/hosts/dense.hpp"
#include "workloads/reference/elementwise.hpp"

namespace hdcsim {
namespace {

class Dropout : public Host {
 public:
  Expectations reference(const Job& job) override {
    const Array& x = job.array("x", Type::f32);
    const Type type = job.text("mask_type") == "i8" ? Type::i8 : Type::u8;
    const Array& mask = dense_matrix(job, "mask", type, x.rows(), x.columns());
    const auto with = [&](auto bytes) {
      return reference::dropout(x.view<float>(), bytes, static_cast<float>(job.real("scale")));
    };
    const std::vector<float> y =
        type == Type::i8 ? with(mask.view<std::int8_t>()) : with(mask.view<std::uint8_t>());
    return {{"y", {Array::of(Type::f32, y)}}};
  }
};

}  // namespace

std::unique_ptr<Host> dropout_host() { return std::make_unique<Dropout>(); }

}  // namespace hdcsim
