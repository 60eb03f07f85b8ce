// What the blind kernels share. Each reads `a` and `b`, writes `out`, and shares out its items.
#pragma once

#include "tests/probes/timing.cuh"

#define KERNEL(name, Type)                                                                     \
  __device__ inline void name##_body(const Type* a, const Type* b, Type* out, int items);      \
  __global__ void __launch_bounds__(1024, 1) name(void* a, void* b, void* out, int items) {    \
    const long long start = start_clock();                                                     \
    name##_body(static_cast<Type*>(a), static_cast<Type*>(b), static_cast<Type*>(out), items); \
    stop_clock(start);                                                                         \
  }                                                                                            \
  __device__ inline void name##_body(const Type* a, const Type* b, Type* out, int items)

#define FOR_EACH_WARP(item)                                                   \
  _Pragma("unroll 1") for (unsigned item = my_thread() / lanes; item < items; \
                           item += thread_count() / lanes)

#define FOR_EACH_BLOCK(item) \
  _Pragma("unroll 1") for (unsigned item = blockIdx.x; item < items; item += gridDim.x)
