// What compares, guards and branches cost, and whether shared memory and the L1 work at once:
// prints h100_control.csv. The simulated counterpart is `control` in sim/validation/probes.
#include <array>

#include "cold_caches.cuh"

namespace {

enum class Op { count, data_branch, vote, guard, two_memories };
const char* const op_names[] = {"count", "data_branch", "vote", "guard", "two_memories"};

// Each step adds `one` to x, by a multiply-add that the compiler cannot foresee.
template <Op op>
__global__ void control(unsigned one, unsigned steps, unsigned* out) {
  __shared__ unsigned near[256];
  near[threadIdx.x % 256] = 0;
  unsigned x = threadIdx.x / 1024;  // 0, but not known to be the same in all lanes
  const long long start = start_clock();
  if (op == Op::count) {
#pragma unroll 1
    for (unsigned step = 0; step < steps; ++step) x = x * one + one;
  } else if (op == Op::guard) {
#pragma unroll 1
    for (unsigned step = 0; step < steps; step += 32) {
#pragma unroll
      for (int i = 0; i < 32; ++i)
        asm volatile("{ .reg .pred p; setp.lt.u32 p, %0, %2; @p mad.lo.u32 %0, %0, %1, %1; }"
                     : "+r"(x)
                     : "r"(one), "r"(steps));
    }
  } else if (op == Op::two_memories) {  // each access has 8 lanes in a bank
#pragma unroll 1
    for (unsigned step = 0; step < steps; ++step) {
      const unsigned first = static_cast<volatile unsigned*>(near)[8 * my_lane()];
      const unsigned second = out[32 + 8 * my_lane() + first];
      x += first + second + one;
    }
  } else {
#pragma unroll 1
    do {
      x = x * one + one;
    } while (op == Op::vote ? __any_sync(all_lanes, x < steps) : x < steps);
  }
  stop_clock(start);
  *out = x;
}

}  // namespace

int main() {
  const DeviceArray<unsigned> out(32 + 256);
  const std::array kernels{control<Op::count>, control<Op::data_branch>, control<Op::vote>,
                           control<Op::guard>, control<Op::two_memories>};
  print_heading();
  for (size_t op = 0; op < kernels.size(); ++op) {
    for (const int warps : {1, 16, 32}) {
      const double cycles = cycles_per_iteration(256, 1280, [&](int steps) {
        kernels[op]<<<1, warps * lanes>>>(1, steps, out.data());
        require(out.read()[0] == static_cast<unsigned>(steps), op_names[op]);
      });
      print_row(op_names[op] + by_warps(warps), "control",
                std::string("op=") + op_names[op] + " " + setting("threads", warps) + " steps=1280",
                "steps=256", 1024, 1024 * cycles);
    }
  }
}
