// Blind kernels that go through their data in order. Each is as its namesake in
// sim/validation/probes/blind.
#pragma once

#include "tests/probes/blind/frame.cuh"

// An item is 256 floats.
KERNEL(triad, float4) {
  FOR_EACH_WARP(item) {
    const int at = item * 64 + my_lane();
    const float4 x[] = {a[at], a[at + lanes]};
    const float4 y[] = {b[at], b[at + lanes]};
    for (int i = 0; i < 2; ++i) {
      out[at + i * lanes] = {fmaf(y[i].x, 3, x[i].x), fmaf(y[i].y, 3, x[i].y),
                             fmaf(y[i].z, 3, x[i].z), fmaf(y[i].w, 3, x[i].w)};
    }
  }
}

// An item is 64 points of a grid that is 1,024 wide.
KERNEL(stencil, float) {
  FOR_EACH_WARP(item) {
    const float* at = a + 1024 + item * 64 + my_lane();
    float near[2][5];
    for (int i = 0; i < 2; ++i, at += lanes) {
      const int offsets[] = {-1, 1, -1024, 1024, 0};
      for (int n = 0; n < 5; ++n) near[i][n] = at[offsets[n]];
    }
    for (int i = 0; i < 2; ++i) {
      const float* x = near[i];
      out[item * 64 + i * lanes + my_lane()] = fmaf(x[4], -4, x[0] + x[1] + x[2] + x[3]);
    }
  }
}

// An item is a tile of 32 x 32, in a matrix that is 1,024 wide. It takes 16 warps.
KERNEL(transpose, unsigned) {
  __shared__ unsigned tile[32][33];
  const int height = items / 32 * 32;
  FOR_EACH_BLOCK(item) {
    const unsigned* from = a + (item / 32 * 32 + my_warp()) * 1024 + item % 32 * 32 + my_lane();
    const unsigned rows[] = {from[0], from[16 * 1024]};
    for (int i = 0; i < 2; ++i) tile[my_warp() + 16 * i][my_lane()] = rows[i];
    __syncthreads();
    unsigned* to = out + (item % 32 * 32 + my_warp()) * height + item / 32 * 32 + my_lane();
    for (int i = 0; i < 2; ++i) to[16 * i * height] = tile[my_lane()][my_warp() + 16 * i];
    __syncthreads();
  }
}

// An item is a row of 128 running sums.
KERNEL(scan, unsigned) {
  FOR_EACH_WARP(item) {
    const int at = item * 128 + my_lane();
    unsigned x[4];
    for (int i = 0; i < 4; ++i) x[i] = a[at + i * lanes];
    for (int step = 1; step < lanes; step *= 2) {
      for (unsigned& sum : x) {
        const unsigned before = __shfl_up_sync(all_lanes, sum, step);
        if (my_lane() >= step) sum += before;
      }
    }
    unsigned carry = 0;
    for (int i = 0; i < 4; ++i) {
      out[at + i * lanes] = x[i] + carry;
      carry += __shfl_sync(all_lanes, x[i], lanes - 1);
    }
  }
}

// An item is a row of 256 floats, times one vector.
KERNEL(matrix_vector, float) {
  FOR_EACH_WARP(item) {
    float sum = 0;
    for (int i = my_lane(), n = 0; n < 8; ++n, i += lanes)
      sum = fmaf(a[item * 256 + i], __ldg(b + i), sum);
    for (int half = lanes / 2; half > 0; half /= 2) sum += __shfl_xor_sync(all_lanes, sum, half);
    if (my_lane() == 0) out[item] = sum;
  }
}
