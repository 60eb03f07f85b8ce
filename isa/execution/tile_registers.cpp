#include "isa/execution/tile_registers.hpp"

#include "isa/execution/element.hpp"

namespace hdcsim {
namespace {

// NOLINTBEGIN(bugprone-signed-char-misuse): an i8 is a number, and keeps its sign
template <Type T, class Wide>
void widen(Wide* to, std::size_t step, std::size_t count, const std::byte* from,
           std::int64_t from_stride) {
  using Stored = typename Element<T>::Stored;
  if (step == 1 && from_stride == sizeof(Stored)) {  // the loop that compilers vectorise
    for (std::size_t i = 0; i < count; ++i) to[i] = Element<T>::read(from + i * sizeof(Stored));
    return;
  }
  for (std::size_t i = 0; i < count; ++i) {
    to[i * step] = Element<T>::read(from + static_cast<std::int64_t>(i) * from_stride);
  }
}
// NOLINTEND(bugprone-signed-char-misuse)

/// Decoding is too slow to do for each element, so the narrow floats are looked up.
template <Type T>
void look_up(float* to, std::size_t step, std::size_t count, const std::byte* from,
             std::int64_t from_stride) {
  static const std::vector<float> values = [] {
    std::vector<float> all(std::size_t{1} << bits_of(T));
    for (std::size_t code = 0; code < all.size(); ++code)
      all[code] = static_cast<float>(decode(T, code));
    return all;
  }();
  for (std::size_t i = 0; i < count; ++i) {
    to[i * step] =
        values[read_bits(from + static_cast<std::int64_t>(i) * from_stride, bytes_of(T))];
  }
}

template <Type T, class Wide>
void narrow(std::byte* to, const Wide* from, std::size_t count) {
  using Value = typename Element<T>::Value;
  for (std::size_t i = 0; i < count; ++i) {
    Element<T>::write(to + i * bytes_of(T), static_cast<Value>(from[i]));
  }
}

}  // namespace

void Tile::reshape(Type new_type, std::uint32_t new_rows, std::uint32_t new_columns) {
  type = new_type;
  held = held_as(type);
  rows = new_rows;
  columns = new_columns;
  const std::size_t size = std::size_t{rows} * columns;
  if (held == Held::doubles) doubles.resize(size);
  if (held == Held::floats) floats.resize(size);
  if (held == Held::integers) integers.resize(size);
}

void Tile::set(std::size_t first, std::size_t step, std::size_t count, const std::byte* from,
               std::int64_t from_stride) {
  // clang-format off
  switch (type) {
    case Type::f32: widen<Type::f32>(&floats[first], step, count, from, from_stride); break;
    case Type::f64: widen<Type::f64>(&doubles[first], step, count, from, from_stride); break;
    case Type::i8:  widen<Type::i8>(&integers[first], step, count, from, from_stride); break;
    case Type::u8:  widen<Type::u8>(&integers[first], step, count, from, from_stride); break;
    case Type::i16: widen<Type::i16>(&integers[first], step, count, from, from_stride); break;
    case Type::u16: widen<Type::u16>(&integers[first], step, count, from, from_stride); break;
    case Type::i32: widen<Type::i32>(&integers[first], step, count, from, from_stride); break;
    case Type::f16:  look_up<Type::f16>(&floats[first], step, count, from, from_stride); break;
    case Type::bf16: look_up<Type::bf16>(&floats[first], step, count, from, from_stride); break;
    case Type::e4m3: look_up<Type::e4m3>(&floats[first], step, count, from, from_stride); break;
    case Type::e5m2: look_up<Type::e5m2>(&floats[first], step, count, from, from_stride); break;
    case Type::e2m3: look_up<Type::e2m3>(&floats[first], step, count, from, from_stride); break;
    case Type::e3m2: look_up<Type::e3m2>(&floats[first], step, count, from, from_stride); break;
    default:         look_up<Type::e2m1>(&floats[first], step, count, from, from_stride);
  }
  // clang-format on
}

void Tile::set_bits(std::size_t lines, std::size_t length, const std::byte* from,
                    std::int64_t stride) {
  const std::size_t words = words_for(length);
  bits.assign(lines * words, 0);
  for (std::size_t line = 0; line < lines; ++line) {
    std::memcpy(&bits[line * words], from + static_cast<std::int64_t>(line) * stride,
                (length + 7) / 8);
    clear_tail({&bits[line * words], words}, length);
  }
}

void Tile::get(std::size_t first, std::size_t count, std::byte* to) const {
  // clang-format off
  switch (type) {
    case Type::f16: narrow<Type::f16>(to, &floats[first], count); break;
    case Type::f32: narrow<Type::f32>(to, &floats[first], count); break;
    case Type::f64: narrow<Type::f64>(to, &doubles[first], count); break;
    case Type::i16: narrow<Type::i16>(to, &integers[first], count); break;
    default:        narrow<Type::i32>(to, &integers[first], count);
  }
  // clang-format on
}

}  // namespace hdcsim
