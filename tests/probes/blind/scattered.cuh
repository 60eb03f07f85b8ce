// Blind kernels whose data chooses their addresses.
#pragma once

#include "tests/probes/blind/frame.cuh"

// An item sums 8 rows, of 32 words each, from a table of 65,536.
KERNEL(embedding, unsigned) {
  FOR_EACH_WARP(item) {
    const unsigned rows = a[item * 8 + my_lane() % 8];
    unsigned sum = 0;
    for (int i = 0; i < 8; ++i) sum += b[__shfl_sync(all_lanes, rows, i) * lanes + my_lane()];
    out[item * lanes + my_lane()] = sum;
  }
}

// An item is 128 values, which fall in 2,048 bins.
KERNEL(histogram, unsigned) {
  FOR_EACH_WARP(item) {
    unsigned x[4];
    for (int i = 0; i < 4; ++i) x[i] = a[item * 128 + i * lanes + my_lane()];
    for (const unsigned value : x) atomicAdd(out + value % 2048, value);
  }
}

// An item is 32 keys, which go down a tree of 14 levels.
KERNEL(tree_walk, unsigned) {
  FOR_EACH_WARP(item) {
    unsigned key = a[item * lanes + my_lane()];
    unsigned node = 1;
#pragma unroll
    for (int level = 0; level < 14; ++level, key >>= 1) node = 2 * node + ((key ^ b[node]) & 1);
    out[item * lanes + my_lane()] = node;
  }
}

// An item is 1,024 keys, sorted by a bitonic network. It takes 16 warps.
KERNEL(sort, unsigned) {
  __shared__ unsigned keys[1024];
  FOR_EACH_BLOCK(item) {
    for (int i = 0; i < 2; ++i)
      keys[threadIdx.x + 512 * i] = a[item * 1024 + threadIdx.x + 512 * i];
    __syncthreads();
#pragma unroll 1
    for (unsigned size = 2; size <= 1024; size *= 2) {
      const bool falling = (threadIdx.x & size / 2) != 0;
#pragma unroll 1
      for (unsigned apart = size / 2; apart > 0; apart /= 2) {
        const unsigned at = 2 * threadIdx.x - (threadIdx.x & (apart - 1));
        const unsigned x = keys[at];
        const unsigned y = keys[at + apart];
        keys[at] = falling ? max(x, y) : min(x, y);
        keys[at + apart] = falling ? min(x, y) : max(x, y);
        __syncthreads();
      }
    }
    for (int i = 0; i < 2; ++i)
      out[item * 1024 + threadIdx.x + 512 * i] = keys[threadIdx.x + 512 * i];
  }
}
