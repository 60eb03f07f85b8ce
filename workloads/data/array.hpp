// A typed, shaped block of numbers: what files are read into and what buffers hold.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "isa/numbers/type.hpp"
#include "workloads/data/untouched_zeros.hpp"

namespace hdcsim {

/// The largest array, and so the largest buffer.
inline constexpr std::uint64_t kMaxArrayBytes = std::uint64_t{16} << 30;

class Array {
 public:
  using Shape = std::vector<std::size_t>;

  Array() = default;
  /// Zeros. Throws InputError above kMaxArrayBytes.
  Array(Type type, Shape shape);

  /// A copy of `values`, whose elements must be as wide as `type`; one-dimensional by default.
  template <class Values>
  static Array of(Type type, const Values& values, Shape shape = {}) {
    Array array(type, shape.empty() ? Shape{values.size()} : std::move(shape));
    array.assign(std::as_bytes(std::span(values)));
    return array;
  }

  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] std::size_t size() const { return bytes_.size() / bytes_of(type_); }
  /// Seen as a matrix: the first dimension, and the product of the others.
  [[nodiscard]] std::size_t rows() const { return shape_.empty() ? 1 : shape_.front(); }
  [[nodiscard]] std::size_t columns() const;

  [[nodiscard]] std::span<std::byte> bytes() { return bytes_; }
  [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }
  template <class T>
  [[nodiscard]] std::span<T> view() {
    return {reinterpret_cast<T*>(bytes_.data()), bytes_.size() / sizeof(T)};
  }
  template <class T>
  [[nodiscard]] std::span<const T> view() const {
    return {reinterpret_cast<const T*>(bytes_.data()), bytes_.size() / sizeof(T)};
  }

  /// One element, by its row-major index, as a bit pattern or as a number.
  [[nodiscard]] std::uint64_t bits(std::size_t index) const;
  [[nodiscard]] double value(std::size_t index) const;
  void set_bits(std::size_t index, std::uint64_t bits);
  void set_value(std::size_t index, double value);
  /// One element as the shortest text that reads back exactly.
  [[nodiscard]] std::string text(std::size_t index) const;

  /// Changes the shape to another with as many elements.
  void reshape(Shape shape);
  /// Gives the system back the memory of the first elements, which are then of no more use.
  void discard_before(std::size_t end);

 private:
  void assign(std::span<const std::byte> bytes);

  Type type_ = Type::u8;
  Shape shape_{0};
  UntouchedZeros bytes_;
};

/// The product of the extents, or the largest integer where that would overflow.
std::uint64_t element_count(const Array::Shape& shape);

/// "3 x 4".
std::string to_string(const Array::Shape& shape);

}  // namespace hdcsim
