#pragma once

#include <algorithm>
#include <cstdlib>
#include <new>
#include <span>
#include <utility>

namespace hdcsim {

/// Bytes whose zeros come from the system unwritten, so that a page takes no memory and no time
/// until it is used.
class UntouchedZeros : public std::span<std::byte> {
 public:
  UntouchedZeros() = default;
  explicit UntouchedZeros(std::size_t count)
      : span(static_cast<std::byte*>(std::calloc(count + 1, 1)), count) {
    if (data() == nullptr) throw std::bad_alloc();
  }
  UntouchedZeros(const UntouchedZeros& other) : UntouchedZeros(other.size()) {
    std::ranges::copy(other, begin());
  }
  UntouchedZeros(UntouchedZeros&& other) noexcept { std::swap<span>(*this, other); }
  UntouchedZeros& operator=(UntouchedZeros other) noexcept {
    std::swap<span>(*this, other);
    return *this;
  }
  ~UntouchedZeros() { std::free(data()); }
};

}  // namespace hdcsim
