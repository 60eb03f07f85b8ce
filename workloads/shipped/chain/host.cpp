#include <algorithm>

#include "workloads/job/job.hpp"
#include "workloads/job/seeded_random.hpp"
#include "workloads/shipped/chain/reference.hpp"

namespace hdcsim {
namespace {

class Chain : public Host {
 public:
  void prepare(Job& job) override {
    // Floats between -1 and 1, so that `fma.f32` stays finite. Integer steps take their bits.
    const Type type = job.text("op").starts_with("mma.bf16") ? Type::bf16 : Type::f32;
    Array start(type, {2 + std::max<std::size_t>(job.size("chains"), 4),
                       std::size_t{128} / bytes_of(type)});
    SeededRandom random(job.integer("seed"), "start");
    for (std::size_t i = 0; i < start.size(); ++i) start.set_value(i, random.uniform(-1, 1));
    job.provide("start", std::move(start));
  }

  Expectations reference(const Job& job) override {
    std::vector<std::uint32_t> results;
    for (std::size_t thread = 0; thread < job.size("threads"); ++thread) {
      const std::vector<std::uint32_t> own =
          reference::run_chains(job.text("op"), job.array("start").view<std::uint32_t>(),
                                job.size("chains"), job.size("steps"));
      results.insert(results.end(), own.begin(), own.end());
    }
    return {{"results", {Array::of(Type::u32, results)}}};
  }
};

}  // namespace

std::unique_ptr<Host> chain_host() { return std::make_unique<Chain>(); }

}  // namespace hdcsim
