// A vector that starts on a cache line of the host, so that no wide load or store straddles two.
#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace hdcsim {

template <class T>
struct LineAligned {
  using value_type = T;
  static constexpr std::align_val_t kLine{64};

  LineAligned() = default;
  template <class U>
  explicit LineAligned(const LineAligned<U>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(operator new(count * sizeof(T), kLine)); }
  void deallocate(T* memory, std::size_t /*count*/) { operator delete(memory, kLine); }

  bool operator==(const LineAligned&) const = default;
};

template <class T>
using AlignedVector = std::vector<T, LineAligned<T>>;

}  // namespace hdcsim
