#include "workloads/data/files.hpp"
#include "workloads/job/job.hpp"
#include "workloads/shipped/histogram/reference.hpp"

namespace hdcsim {
namespace {

class Histogram : public Host {
 public:
  void prepare(Job& job) override {
    if (job.text("input").empty()) return;
    const JobBuffer& data = job.provide("data", read_byte_array(job.text("input"), UINT32_MAX));
    job.constants["bytes"] = std::ssize(data.array.bytes());
  }

  Expectations reference(const Job& job) override {
    const auto bytes = job.array("data", Type::u8).view<std::uint8_t>();
    return {{"bins", {Array::of(Type::u32, reference::histogram(bytes))}}};
  }
};

}  // namespace

std::unique_ptr<Host> histogram_host() { return std::make_unique<Histogram>(); }

}  // namespace hdcsim
