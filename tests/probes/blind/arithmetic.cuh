// Blind kernels that mostly compute.
#pragma once

#include "tests/probes/blind/frame.cuh"

// An item is 32 points of 8 dimensions, each of which finds the nearest of 32 centres.
KERNEL(nearest_centre, float) {
  __shared__ volatile float centres[256];
  if (threadIdx.x < 256) centres[threadIdx.x] = b[threadIdx.x];
  __syncthreads();
  FOR_EACH_WARP(item) {
    float x[8];
    for (int i = 0; i < 8; ++i) x[i] = a[item * 256 + i * lanes + my_lane()];
    float least = 1e9;
#pragma unroll 1
    for (int at = 0; at < 256; at += 8) {
      float sum = 0;
      for (int i = 0; i < 8; ++i) {
        const float gap = x[i] - centres[at + i];
        sum = fmaf(gap, gap, sum);
      }
      least = fminf(least, sum);
    }
    out[item * lanes + my_lane()] = least;
  }
}

// An item is 32 seeds, each of which is hashed 64 times.
KERNEL(hash_chain, unsigned) {
  FOR_EACH_WARP(item) {
    unsigned x = a[item * lanes + my_lane()];
    unsigned ones = 0;
#pragma unroll 1
    for (int round = 0; round < 16; ++round) {
      for (int i = 0; i < 4; ++i) {
        x = x * 747796405 + 2891336453;
        x ^= x >> 15;
        ones += __popc(x);
      }
    }
    out[item * lanes + my_lane()] = ones;
  }
}
