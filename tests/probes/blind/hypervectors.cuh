// Blind kernels on binary hypervectors of 1,024 bits, a word in each lane.
#pragma once

#include "tests/probes/blind/frame.cuh"

// An item is a record of 32 features, bound and bundled in 1,024 bits by counters that lie in
// planes. `b` has 32 keys and then 64 levels.
KERNEL(record_encoding, unsigned) {
  FOR_EACH_WARP(item) {
    const unsigned levels = a[item * lanes + my_lane()] % 64 + 32;
    unsigned planes[5] = {};
#pragma unroll 1
    for (int feature = 0; feature < 32; feature += 2) {
      unsigned bound[2];
      for (int i = 0; i < 2; ++i) {
        bound[i] = b[(feature + i) * lanes + my_lane()] ^
                   b[__shfl_sync(all_lanes, levels, feature + i) * lanes + my_lane()];
      }
      unsigned carry = (bound[0] & bound[1]) | ((bound[0] ^ bound[1]) & planes[0]);
      planes[0] ^= bound[0] ^ bound[1];
      for (int i = 1; i < 5; ++i) {
        const unsigned next = planes[i] & carry;
        planes[i] ^= carry;
        carry = next;
      }
    }
    out[item * lanes + my_lane()] = planes[4];
  }
}

// An item is a vector of 1,024 bits, which is added to the counters of one of 4 classes. It takes
// 16 warps.
KERNEL(class_training, unsigned) {
  __shared__ unsigned counters[4096];
  for (int i = 0; i < 8; ++i) counters[threadIdx.x + 512 * i] = 0;
  __syncthreads();
  FOR_EACH_WARP(item) {
    const unsigned bits = a[item * lanes + my_lane()];
    unsigned* mine = counters + b[item] % 4 * 1024 + my_lane();
    for (int bit = 0; bit < 32; ++bit) atomicAdd(mine + bit * lanes, bits >> bit & 1);
  }
  __syncthreads();
  for (int i = 0; i < 8; ++i)
    atomicAdd(out + threadIdx.x + 512 * i, counters[threadIdx.x + 512 * i]);
}

// An item is a query, which is unbound by each of 32 keys in `b` and compared with a value in
// shared memory. It takes 16 warps.
KERNEL(unbind_and_match, unsigned) {
  __shared__ unsigned values[1024];
  for (int i = 0; i < 2; ++i) values[threadIdx.x + 512 * i] = b[1024 + threadIdx.x + 512 * i];
  __syncthreads();
  FOR_EACH_WARP(item) {
    const unsigned query = a[item * lanes + my_lane()];
    unsigned nearest = 1024;
#pragma unroll 1
    for (int at = my_lane(), step = 0; step < 8; ++step, at += 4 * lanes) {
      unsigned distances[4];
      for (int i = 0; i < 4; ++i)
        distances[i] = __popc(query ^ b[at + i * lanes] ^ values[at + i * lanes]);
      for (const unsigned distance : distances) nearest = min(nearest, distance);
    }
    out[item * lanes + my_lane()] = nearest;
  }
}
