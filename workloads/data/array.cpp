#include "workloads/data/array.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <sys/mman.h>
#include <unistd.h>
#include <utility>

#include <fmt/ranges.h>

#include "base/error.hpp"
#include "base/fuzzing.hpp"
#include "isa/numbers/formats.hpp"

namespace hdcsim {

static_assert(std::endian::native == std::endian::little, "elements are stored little-endian");

std::uint64_t element_count(const Array::Shape& shape) {
  if (std::ranges::find(shape, 0) != shape.end()) return 0;
  std::uint64_t count = 1;
  for (const std::size_t extent : shape) {
    if (__builtin_mul_overflow(count, extent, &count)) return ~std::uint64_t{0};
  }
  return count;
}

Array::Array(Type type, Shape shape) : type_(type), shape_(std::move(shape)) {
  if (!kStorable.contains(type)) {
    throw InputError(fmt::format("an array cannot hold elements of type '{}'", name_of(type)));
  }
  const std::uint64_t count = element_count(shape_);
  if (count > (kFuzzing ? 1 << 20 : kMaxArrayBytes) / bytes_of(type)) {
    throw InputError(fmt::format("an array of {} {} is larger than the limit of {} GiB",
                                 to_string(shape_), name_of(type), kMaxArrayBytes >> 30));
  }
  bytes_ = UntouchedZeros(count * bytes_of(type));
}

void Array::discard_before(std::size_t end) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  void* first = bytes_.data();
  std::size_t bytes = end * bytes_of(type_);
  if (std::align(page, page, first, bytes) != nullptr)
    madvise(first, bytes / page * page, MADV_DONTNEED);
}

std::size_t Array::columns() const {
  std::size_t count = 1;
  for (std::size_t axis = 1; axis < shape_.size(); ++axis) count *= shape_[axis];
  return count;
}

std::uint64_t Array::bits(std::size_t index) const {
  std::uint64_t pattern = 0;
  std::memcpy(&pattern, &bytes_[index * bytes_of(type_)], bytes_of(type_));
  return pattern;
}

double Array::value(std::size_t index) const { return decode(type_, bits(index)); }

void Array::set_bits(std::size_t index, std::uint64_t bits) {
  std::memcpy(&bytes_[index * bytes_of(type_)], &bits, bytes_of(type_));
}

void Array::set_value(std::size_t index, double value) { set_bits(index, encode(type_, value)); }

std::string Array::text(std::size_t index) const {
  if (is_unsigned(type_)) return std::to_string(bits(index));
  if (is_integer(type_)) {
    return std::to_string(static_cast<std::int64_t>(extend(type_, bits(index))));
  }
  const double number = value(index);
  if (std::isnan(number)) return "nan";
  // E8M0 rounds down, so digits that fall just short of a power of two would not read back.
  if (type_ == Type::f64 || type_ == Type::e8m0) return fmt::format("{}", number);
  // The narrow formats print as the f32 of the same value, which other tools read correctly too.
  std::string digits = fmt::format("{}", static_cast<float>(number));
  if (digits.find("e+") == std::string::npos) return digits;
  // Versions of fmt differ in where a float takes an exponent, but agree about a double.
  return fmt::format("{}", std::stod(digits));
}

void Array::reshape(Shape shape) {
  if (element_count(shape) != size()) {
    throw InputError(fmt::format("an array of {} cannot be reshaped to {}", to_string(shape_),
                                 to_string(shape)));
  }
  shape_ = std::move(shape);
}

void Array::assign(std::span<const std::byte> bytes) {
  if (bytes.size() != bytes_.size()) {
    throw std::logic_error("Array::of: the values do not match the type and shape");
  }
  std::ranges::copy(bytes, bytes_.begin());
}

std::string to_string(const Array::Shape& shape) {
  return shape.empty() ? "1" : fmt::format("{}", fmt::join(shape, " x "));
}

}  // namespace hdcsim
