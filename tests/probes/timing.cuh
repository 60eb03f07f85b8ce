// What every probe shares: checked calls, device arrays, and the clock of a launch.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

constexpr int lanes = 32;
constexpr unsigned all_lanes = 0xffffffff;

inline void require(bool condition, const std::string& what) {
  if (!condition) {
    std::fprintf(stderr, "probe failed: %s\n", what.c_str());
    std::exit(1);
  }
}

inline void check(cudaError_t status) {
  require(status == cudaSuccess, cudaGetErrorString(status));
}

template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(size_t size) : size_(size) {
    // Which slices of the L2 a small array falls in depends on where it starts.
    constexpr uintptr_t alignment = 1 << 16;
    check(cudaMalloc(&block_, size * sizeof(T) + alignment));
    data_ =
        reinterpret_cast<T*>((reinterpret_cast<uintptr_t>(block_) + alignment - 1) & -alignment);
    clear();
  }
  explicit DeviceArray(const std::vector<T>& values) : DeviceArray(values.size()) {
    check(cudaMemcpy(data_, values.data(), size_ * sizeof(T), cudaMemcpyHostToDevice));
  }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(block_); }

  T* data() const { return data_; }
  void clear() { check(cudaMemset(data_, 0, size_ * sizeof(T))); }
  std::vector<T> read() const {
    std::vector<T> values(size_);
    check(cudaMemcpy(values.data(), data_, size_ * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  void* block_ = nullptr;
  T* data_ = nullptr;
  size_t size_;
};

__device__ inline int my_lane() { return threadIdx.x % lanes; }
__device__ inline int my_warp() { return threadIdx.x / lanes; }
__device__ inline int warp_count() { return blockDim.x / lanes; }

__device__ inline int my_thread() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int thread_count() { return gridDim.x * blockDim.x; }

__device__ long long elapsed_cycles;
__device__ unsigned blocks_arrived;

// The barriers make the interval cover every warp of the block. Blocks start together, so there
// must be an SM for each.
__device__ inline long long start_clock() {
  if (threadIdx.x == 0) {
    if (blockIdx.x == 0) atomicExch(reinterpret_cast<unsigned long long*>(&elapsed_cycles), 0);
    atomicInc(&blocks_arrived, gridDim.x - 1);
    while (*static_cast<volatile unsigned*>(&blocks_arrived) != 0) {
    }
  }
  __syncthreads();
  return clock64();
}

// The launch takes as long as its slowest block.
__device__ inline void stop_clock(long long start) {
  __syncthreads();
  const long long stop = clock64();
  if (threadIdx.x == 0) atomicMax(&elapsed_cycles, stop - start);
}

// The first launch loads the code and is not counted.
template <class Launch>
double median_cycles(Launch launch, int launches = 5) {
  std::vector<long long> samples(launches + 1);
  for (long long& sample : samples) {
    launch();
    check(cudaGetLastError());
    check(cudaMemcpyFromSymbol(&sample, elapsed_cycles, sizeof sample));
  }
  std::sort(samples.begin() + 1, samples.end());
  return static_cast<double>(samples[1 + launches / 2]);
}

// The slope between a long and a short loop, which cancels the cost of starting and stopping.
template <class Launch>
double cycles_per_iteration(int short_loop, int long_loop, Launch launch) {
  const double few = median_cycles([&] { launch(short_loop); });
  const double many = median_cycles([&] { launch(long_loop); });
  return (many - few) / (long_loop - short_loop);
}
