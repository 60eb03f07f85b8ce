// A thread's vector registers. Elements lie packed from byte 0, so the same bytes can be viewed as
// another type.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <vector>

#include "isa/limits.hpp"

namespace hdcsim {

inline constexpr std::size_t kWidestElement = 8;

struct alignas(64) VectorRegister {
  std::array<std::byte, kMaxVectorLength * kWidestElement> bytes{};
};

/// They are only as long as they have had to be, so that thousands of threads take little memory.
class VectorRegisters {
 public:
  explicit VectorRegisters(std::size_t count) : count_(count) {}

  /// Makes room in each for so many elements of any type, which may move them all.
  void make_room(std::size_t elements) {
    const std::size_t lines = (elements * kWidestElement + sizeof(Line) - 1) / sizeof(Line);
    if (lines <= lines_each_) return;
    const std::size_t each = std::bit_ceil(lines);
    std::vector<Line> longer(count_ * each);
    for (std::size_t n = 0; n < count_; ++n)
      std::copy_n(lines_.data() + n * lines_each_, lines_each_, longer.data() + n * each);
    lines_ = std::move(longer);
    lines_each_ = each;
  }

  std::byte* operator[](std::size_t n) {
    return reinterpret_cast<std::byte*>(&lines_[n * lines_each_]);
  }
  const std::byte* operator[](std::size_t n) const {
    return reinterpret_cast<const std::byte*>(&lines_[n * lines_each_]);
  }

  /// The element at that byte of a register, for which there may be no room.
  [[nodiscard]] const std::byte* element(std::size_t n, std::size_t offset) const {
    static constexpr Line kZeros{};
    return offset < lines_each_ * sizeof(Line) ? (*this)[n] + offset : kZeros.bytes.data();
  }

 private:
  struct alignas(64) Line {
    std::array<std::byte, 64> bytes;
  };

  std::vector<Line> lines_;
  std::size_t lines_each_ = 0;
  std::size_t count_;
};

}  // namespace hdcsim
