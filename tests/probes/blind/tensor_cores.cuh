// Blind kernels that multiply signed bytes on the tensor cores.
#pragma once

#include "tests/probes/blind/frame.cuh"

__device__ inline uint4 load_x(unsigned row) {
  uint4 x;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(x.x), "=r"(x.y), "=r"(x.z), "=r"(x.w)
               : "r"(row)
               : "memory");
  return x;
}

__device__ inline void multiply(int4& z, const uint4& x, unsigned y_row) {
  uint2 y;
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2];"
               : "=r"(y.x), "=r"(y.y)
               : "r"(y_row));
  asm("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+r"(z.x), "+r"(z.y), "+r"(z.z), "+r"(z.w)
      : "r"(x.x), "r"(x.y), "r"(x.z), "r"(x.w), "r"(y.x), "r"(y.y));
}

// An item is 16 rows of 128 signed bytes, times 32 rows of weights, on the tensor cores. It takes
// 16 warps.
KERNEL(int8_layer, uint4) {
  constexpr int pitch = 9;  // of a row, in words of 16 bytes
  __shared__ uint4 weights[32 * pitch];
  __shared__ uint4 rows[16][16 * pitch];
  const auto place = [](int word) { return word / 8 * pitch + word % 8; };
  if (threadIdx.x < 256) weights[place(threadIdx.x)] = b[threadIdx.x];
  __syncthreads();
  uint4* mine = rows[my_warp()];
  const auto x_at = static_cast<unsigned>(
      __cvta_generic_to_shared(mine + my_lane() % 16 * pitch + my_lane() / 16));
  const auto y_at = static_cast<unsigned>(
      __cvta_generic_to_shared(weights + my_lane() % 8 * pitch + my_lane() / 8 % 2));
  FOR_EACH_WARP(item) {
    uint4 words[4];
    for (int i = 0; i < 4; ++i) words[i] = a[item * 128 + i * lanes + my_lane()];
    for (int i = 0; i < 4; ++i) mine[place(my_lane()) + 4 * i * pitch] = words[i];
    __syncwarp();
    int4 z[4] = {};
    for (int k = 0; k < 4; ++k) {
      const uint4 x = load_x(x_at + 32 * k);
      for (int j = 0; j < 4; ++j) multiply(z[j], x, y_at + 32 * k + 8 * 16 * pitch * j);
    }
    int2* corner = reinterpret_cast<int2*>(out) + item * 256 + my_lane() / 4 * 16 + my_lane() % 4;
    for (int j = 0; j < 4; ++j) {
      corner[4 * j] = {z[j].x, z[j].y};
      corner[4 * j + 128] = {z[j].z, z[j].w};
    }
  }
}

// An item is 16 steps of a convolution with 8 taps, from 64 channels to 16. It takes 16 warps.
KERNEL(convolution, uint4) {
  constexpr int pitch = 5;
  __shared__ uint4 weights[128 * pitch];
  __shared__ uint4 rows[16][24 * pitch];
  const auto place = [](unsigned word) { return word / 4 * pitch + word % 4; };
  weights[place(threadIdx.x)] = b[threadIdx.x];
  __syncthreads();
  uint4* mine = rows[my_warp()];
  const auto x_at = static_cast<unsigned>(
      __cvta_generic_to_shared(mine + my_lane() % 16 * pitch + my_lane() / 16));
  const auto y_at = static_cast<unsigned>(
      __cvta_generic_to_shared(weights + my_lane() % 8 * pitch + my_lane() / 8 % 2));
  FOR_EACH_WARP(item) {
    const uint4* from = a + item * 64 + my_lane();
    const uint4 words[] = {from[0], from[lanes], from[2 * lanes]};
    for (int i = 0; i < 3; ++i) mine[place(my_lane()) + 8 * i * pitch] = words[i];
    __syncwarp();
    int4 z[2] = {};
#pragma unroll 1
    for (unsigned tap = 0; tap < 8 * 16 * pitch; tap += 16 * pitch) {
      for (int k = 0; k < 2; ++k) {
        const uint4 x = load_x(x_at + tap + 32 * k);
        for (int j = 0; j < 2; ++j)
          multiply(z[j], x, y_at + 16 * tap + 32 * k + 8 * 16 * pitch * j);
      }
    }
    int2* corner = reinterpret_cast<int2*>(out) + item * 128 + my_lane() / 4 * 8 + my_lane() % 4;
    for (int j = 0; j < 2; ++j) {
      corner[4 * j] = {z[j].x, z[j].y};
      corner[4 * j + 64] = {z[j].z, z[j].w};
    }
  }
}
