#include "workloads/data/stored_array.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/core.h>

#include "base/error.hpp"
#include "workloads/data/npy.hpp"

namespace hdcsim {

void StoredArray::check_size() const {
  constexpr std::uint64_t kMaxEmptySides = 1 << 24;
  const std::uint64_t claimed = element_count(shape);
  const std::uint64_t present = data.size() / bytes_of(type);
  if (claimed == present && data.size() % bytes_of(type) == 0) {
    // With one side of 0, the file's size says nothing of the others.
    Array::Shape sides = shape;
    std::erase(sides, 0);
    if (element_count(sides) <= std::max<std::uint64_t>(present, kMaxEmptySides)) return;
    throw InputError({file}, fmt::format("holds no data: the header gives {}", to_string(shape)));
  }
  throw InputError({file}, fmt::format("{}: the header gives {} {}, but {} bytes follow it",
                                       claimed > present ? "is cut short" : "is too long",
                                       to_string(shape), name_of(type), data.size()));
}

FileNumber StoredArray::at(std::size_t index) const {
  if (column_major) {
    std::size_t transposed = 0;
    for (std::size_t axis = shape.size(); axis-- > 0;) {
      transposed = transposed * shape[axis] + index % shape[axis];
      index /= shape[axis];
    }
    index = transposed;
  }
  std::uint64_t bits = 0;
  std::memcpy(&bits, &data[index * bytes_of(type)], bytes_of(type));
  return {type, big_endian ? __builtin_bswap64(bits) >> (64 - bits_of(type)) : bits};
}

Array StoredArray::to_array(Type wanted) const {
  Array array(wanted, shape);
  if (wanted == type && !column_major && (!big_endian || bytes_of(type) == 1)) {
    if (!data.empty()) std::memcpy(array.bytes().data(), data.data(), data.size());
    return array;
  }
  for (std::size_t i = 0, count = array.size(); i < count; ++i) {
    const auto bits = fit_number(at(i), wanted);
    if (!bits) {
      throw InputError({file}, fmt::format("element {}: {}", i, misfit_message(at(i), wanted)));
    }
    array.set_bits(i, *bits);
  }
  return array;
}

std::optional<StoredArray> parse_stored_array(std::string_view bytes, const std::string& file) {
  if (is_npy(bytes)) return parse_npy(bytes, file);
  return parse_idx(bytes, file);
}

}  // namespace hdcsim
