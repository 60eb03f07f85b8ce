// Whole kernels that nothing was fitted to, on one SM: prints h100_blind.csv, or with an argument
// h100_blind_chip.csv, on all. A row gives the simulated kernel the checksum of what the card
// computed.
#include <utility>

#include "tests/probes/blind/arithmetic.cuh"
#include "tests/probes/blind/hypervectors.cuh"
#include "tests/probes/blind/scattered.cuh"
#include "tests/probes/blind/streams.cuh"
#include "tests/probes/blind/tensor_cores.cuh"
#include "tests/probes/cold_caches.cuh"
#include "tests/probes/inputs.cuh"

namespace {

struct Words {
  int an_item;
  int more = 0;
};

struct Kernel {
  std::string name;
  void (*entry)(void*, void*, void*, int);
  std::uint64_t range;  // of the integers in `a` and `b`; 0 for floats
  Words a, b, out;
  int items;    // for one SM
  int on_chip;  // for each of all
  bool any_warps = true;
};

constexpr std::uint64_t words = 1ULL << 32;
// clang-format off
const Kernel kernels[] = {
  {"triad",           triad,           0,     {256},      {256},        {256},     1024, 96},
  {"stencil",         stencil,         0,     {64, 2048}, {0, 1},       {64},      2048, 256},
  {"transpose",       transpose,       words, {1024},     {0, 1},       {1024},    64,   16, false},
  {"scan",            scan,            65536, {128},      {0, 1},       {128},     1024, 192},
  {"matrix_vector",   matrix_vector,   0,     {256},      {0, 256},     {1},       1024, 192},
  {"embedding",       embedding,       65536, {8},        {0, 1 << 21}, {32},      1024, 192},
  {"histogram",       histogram,       65536, {128},      {0, 1},       {0, 2048}, 512,  32},
  {"tree_walk",       tree_walk,       65536, {32},       {0, 16384},   {32},      512,  64},
  {"sort",            sort,            words, {1024},     {0, 1},       {1024},    8,    2, false},
  {"nearest_centre",  nearest_centre,  0,     {256},      {0, 256},     {32},      256,  48},
  {"hash_chain",      hash_chain,      words, {32},       {0, 1},       {32},      256,  48},
  {"int8_layer",      int8_layer,      words, {512},      {0, 1024},    {512},     512,  64, false},
  {"record_encoding", record_encoding, words, {32},       {0, 3072},    {32},      256,  48},
  {"class_training",  class_training,  words, {32},       {1},          {0, 4096}, 512,  96, false},
  {"convolution",     convolution,     words, {256, 128}, {0, 2048},    {256},     512,  64, false},
  {"unbind_and_match", unbind_and_match, words, {32},     {0, 2048},    {32},      512,  96, false},
};
// clang-format on

struct Shape {
  const Kernel& kernel;
  int blocks, warps, items;

  int size(const Words& of) const { return of.an_item * items + of.more; }
  std::vector<unsigned> input(const char* name, const Words& of) const {
    if (kernel.range > 0) return random_integers<unsigned>(name, size(of), kernel.range);
    const std::vector<float> floats = random_floats<float>(name, size(of));
    const auto* bits = reinterpret_cast<const unsigned*>(floats.data());
    return {bits, bits + floats.size()};
  }
};

unsigned checksum;

struct Run {
  const Shape& shape;
  DeviceArray<unsigned> a{shape.input("a", shape.kernel.a)};
  DeviceArray<unsigned> b{shape.input("b", shape.kernel.b)};
  DeviceArray<unsigned> out{static_cast<size_t>(shape.size(shape.kernel.out))};

  void launch() {
    shape.kernel.entry<<<shape.blocks, shape.warps * lanes>>>(a.data(), b.data(), out.data(),
                                                              shape.items);
  }
  void verify() {
    checksum = 0;
    unsigned weight = 1;
    for (const unsigned word : out.read()) checksum += word * std::exchange(weight, weight + 2);
  }
};

void print(const Shape& shape) {
  const Kernel& kernel = shape.kernel;
  const double cycles = cold_cycles<Run>(shape);
  print_row(kernel.name + by_warps(shape.warps) + (shape.blocks > 1 ? " of each SM" : ""), "blind",
            "kernel=" + kernel.name + " " + setting("groups", shape.blocks) + " " +
                setting("threads", shape.warps) + " " + setting("items", shape.items) +
                " checksum=" + std::to_string(checksum),
            "", 1, cycles);
}

}  // namespace

int main(int count, char**) {
  constexpr int sms = 132;
  print_heading();
  for (const Kernel& kernel : kernels) {
    if (count > 1) {
      print({kernel, sms, 16, sms * kernel.on_chip});
    } else if (kernel.any_warps) {
      for (const int warps : {8, 32}) print({kernel, 1, warps, kernel.items});
    } else {
      print({kernel, 1, 16, kernel.items});
    }
  }
}
