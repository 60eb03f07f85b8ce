// Scattered and sequential traffic from one SM or all: prints h100_chip_memory.csv. The simulated
// counterpart is `spray` in sim/validation/probes.
#include <array>
#include <bit>
#include <numeric>

#include "cold_caches.cuh"

namespace {

enum class Op { load, wide_load, store, add, float_add };
const char* const op_names[] = {"load", "wide_load", "store", "add.u32", "add.f32"};
constexpr int depth = 8;
constexpr unsigned spread = 2654435761;

// Runs of `run` lanes take consecutive words at random places. With no runs, the threads go through
// the window in order.
struct Shape {
  Op op;
  int blocks;
  int warps;
  int run;
  int window_bits;  // of a word's number
  int steps;
};

struct Walk {
  __host__ __device__ Walk(const Shape& shape, unsigned thread)
      : state(shape.run ? (thread / shape.run + 1) * spread : thread),
        factor(shape.run ? 1664525 : 1),
        term(shape.run ? 2 * state + 1 : shape.blocks * shape.warps * lanes),
        shift(shape.run ? 32 - shape.window_bits : 0),
        mask(((1U << shape.window_bits) - 1) / (shape.op == Op::wide_load ? 4 : 1) &
             -(shape.run ? shape.run : 1)),
        lane(shape.run ? thread % shape.run : 0) {
    if (shape.run) state = (state ^ state >> 15) * spread;
  }

  __host__ __device__ unsigned next() {
    state = state * factor + term;
    return state >> shift & mask | lane;
  }

  unsigned state, factor, term, shift, mask, lane;
};

template <Op op>
__global__ void __launch_bounds__(1024, 1) spray(unsigned* data, Shape shape, unsigned* total) {
  Walk walk(shape, my_thread());
  unsigned sum = 0;
  const long long start = start_clock();
#pragma unroll 1
  for (int step = 0; step < shape.steps; step += depth) {
    uint4 loaded[depth] = {};
#pragma unroll
    for (uint4& words : loaded) {
      const unsigned at = walk.next();
      if (op == Op::load) words.x = data[at];
      if (op == Op::wide_load) words = reinterpret_cast<uint4*>(data)[at];
      if (op == Op::store) data[at] = at * spread;
      if (op == Op::add) atomicAdd(data + at, 1);
      if (op == Op::float_add) atomicAdd(reinterpret_cast<float*>(data + at), 1.0F);
    }
    for (const uint4& words : loaded) sum += words.x + words.y + words.z + words.w;
  }
  stop_clock(start);
  if (sum != 0) atomicAdd(total, sum);
}

__global__ void fill(unsigned* data, unsigned words) {
  for (unsigned at = my_thread(); at < words; at += thread_count()) data[at] = at * spread;
}

__global__ void add_up(const unsigned* data, unsigned words, Op op, unsigned* total) {
  unsigned sum = 0;
  for (unsigned at = my_thread(); at < words; at += thread_count())
    sum += op == Op::float_add ? static_cast<unsigned>(__uint_as_float(data[at])) : data[at];
  atomicAdd(total, sum);
}

struct Spray {
  explicit Spray(const Shape& given) : shape(given) {
    if (loads) fill<<<132, 1024>>>(data.data(), words);
  }

  void launch() {
    const auto kernel =
        std::array{spray<Op::load>, spray<Op::wide_load>, spray<Op::store>, spray<Op::add>,
                   spray<Op::float_add>}[static_cast<int>(shape.op)];
    kernel<<<shape.blocks, shape.warps * lanes>>>(data.data(), shape, total.data());
  }

  void verify() {
    std::vector<bool> stored(shape.op == Op::store ? words : 0);
    unsigned sum = 0;
    for (int thread = 0; thread < shape.blocks * shape.warps * lanes; ++thread) {
      Walk walk(shape, thread);
      for (int step = 0; step < shape.steps; ++step) {
        const unsigned at = walk.next();
        const bool again = shape.op == Op::store && stored[at];
        if (shape.op == Op::store) stored[at] = true;
        sum += shape.op >= Op::add ? 1
               : again             ? 0
                                   : (shape.op == Op::wide_load ? 16 * at + 6 : at) * spread;
      }
    }
    if (!loads) add_up<<<132, 1024>>>(data.data(), words, shape.op, total.data());
    require(total.read()[0] == sum, "the sum of a spray");
  }

  Shape shape;
  bool loads = shape.op <= Op::wide_load;
  unsigned words = 1U << shape.window_bits;
  DeviceArray<unsigned> data{words};
  DeviceArray<unsigned> total{1};
};

// Cycles for each access of each warp, after the first `warming`.
void print_spray(Shape shape, int warming) {
  const std::string op = op_names[static_cast<int>(shape.op)];
  const int kib = (4 << shape.window_bits) / 1024;
  const std::string window = kib == 0     ? std::to_string(4 << shape.window_bits) + " B"
                             : kib < 1024 ? std::to_string(kib) + " KiB"
                                          : std::to_string(kib / 1024) + " MiB";
  const int more = shape.steps;
  shape.steps = warming;
  const double before = cold_cycles<Spray>(shape);
  shape.steps += more;
  print_row(op + (shape.run ? " in runs of " + std::to_string(shape.run) : " in order") + " over " +
                window + by_warps(shape.warps) + (shape.blocks > 1 ? " of each SM" : ""),
            "spray",
            "op=" + op + " " + setting("groups", shape.blocks) + " " +
                setting("threads", shape.warps) + " " + setting("run", shape.run) + " " +
                setting("window_bits", shape.window_bits) + " " + setting("steps", shape.steps),
            setting("steps", warming), more, cold_cycles<Spray>(shape) - before);
}

void print_one_sm() {
  for (const int bits : {8, 10, 14, 18}) print_spray({Op::add, 1, 32, 1, bits, 64}, 128);
  print_spray({Op::float_add, 1, 32, 1, 8, 64}, 64);
  for (const int run : {1, 2, 8, 16}) print_spray({Op::store, 1, 32, run, 14, 128}, 128);
  for (const int run : {2, 8}) print_spray({Op::add, 1, 32, run, 14, 128}, 128);
  for (const int run : {1, 8}) print_spray({Op::load, 1, 32, run, 12, 128}, 64);
  print_spray({Op::load, 1, 32, 1, 19, 256}, 512);
  print_spray({Op::load, 1, 32, 8, 19, 512}, 4096);
  for (const int run : {1, 8, 32}) print_spray({Op::load, 1, 1, run, 25, 512}, 64);
  print_spray({Op::store, 1, 32, 1, 25, 64}, 64);
}

void print_chip() {
  constexpr int sms = 132;
  for (const int bits : {3, 5, 7, 8, 9, 10, 12, 14, 20})
    print_spray({Op::add, sms, 8, 1, bits, 16}, 16);
  for (const int bits : {8, 14}) print_spray({Op::float_add, sms, 8, 1, bits, 16}, 16);
  for (const int bits : {8, 14}) print_spray({Op::add, sms, 16, 32, bits, 64}, 64);
  for (const Op op : {Op::load, Op::store}) {
    print_spray({op, sms, 16, 1, 20, 16}, 16);
    print_spray({op, sms, 16, 8, 20, 64}, 96);
    print_spray({op, sms, 32, 32, 20, 64}, 64);
    print_spray({op, sms, 16, 1, 26, 16}, 16);
    print_spray({op, sms, 32, 0, 26, 128}, 128);
  }
  print_spray({Op::load, sms, 32, 32, 26, 64}, 64);
  print_spray({Op::load, sms, 8, 0, 26, 128}, 64);
  for (const int bits : {22, 23, 26}) print_spray({Op::wide_load, sms, 32, 0, bits, 32}, 32);
}

}  // namespace

int main() {
  print_heading();
  print_one_sm();
  print_chip();
}
