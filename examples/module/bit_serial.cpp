// Puts a bit-serial array of its own in place of the tile unit, and compares the two on a GEMM.
#include <hdcsim/hdcsim.hpp>
#include <hdcsim/module.hpp>
#include <iostream>

namespace {

using hdcsim::custom::Cost;
using hdcsim::custom::Multiply;

/// 32 x 32 cells, each of which takes one bit of an operand in a cycle.
class BitSerialArray : public hdcsim::custom::Module<Multiply> {
 public:
  explicit BitSerialArray(const sc_core::sc_module_name& name) : Module(name) {}

  Cost serve(const Multiply& tile) override {
    const std::uint64_t bits = tile.type == "i8" ? 8 : 32;
    const std::uint64_t blocks = std::uint64_t{(tile.m + 31) / 32} * ((tile.n + 31) / 32);
    const std::uint64_t cycles = blocks * tile.k * bits;
    return {cycles, cycles + 4, 0.02 * static_cast<double>(bits * tile.m * tile.n * tile.k)};
  }
};

}  // namespace

int sc_main(int /*argc*/, char* /*argv*/[]) {
  hdcsim::Setup setup;
  setup.parameters = {{"type", "i8"}, {"m", "128"}, {"n", "128"}, {"k", "128"}};
  hdcsim::custom::Modules modules;
  modules.tile = {[](const char* name) { return std::make_unique<BitSerialArray>(name); }, 0.1};

  const hdcsim::Result own = hdcsim::run("gemm", setup);
  const hdcsim::Result replaced = hdcsim::run("gemm", setup, modules);
  std::cout << "hdcsim's tile unit: " << own.cycles() << " cycles\n"
            << "the bit-serial one: " << replaced.cycles() << " cycles\n";
  return replaced.passed().value_or(false) && replaced.cycles() > own.cycles() ? 0 : 1;
}
