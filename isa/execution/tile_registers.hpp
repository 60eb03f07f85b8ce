// The tile unit's registers. Operands are widened as they load, so that a multiply is one loop.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "isa/execution/bits.hpp"
#include "isa/record.hpp"

namespace hdcsim {

/// A row-major matrix, held in whichever one of the four vectors suits its type.
struct Tile {
  enum class Held : std::uint8_t { floats, doubles, integers, bits };

  static constexpr Held held_as(Type element) {
    if (element == Type::f64) return Held::doubles;
    if (element == Type::b1) return Held::bits;
    return is_float(element) ? Held::floats : Held::integers;
  }

  Held held = Held::floats;
  Type type = Type::none;  ///< none: an operand never loaded, or an accumulator of zeros
  std::uint32_t rows = 0;
  std::uint32_t columns = 0;
  AlignedVector<float> floats;  ///< every float type but f64
  AlignedVector<double> doubles;
  AlignedVector<std::int32_t> integers;
  Bits bits;  ///< b1: k runs along the words, so Y is held transposed

  /// Gives it a type and shape, and leaves its elements to be filled in.
  void reshape(Type new_type, std::uint32_t new_rows, std::uint32_t new_columns);
  [[nodiscard]] bool has_shape(Type element, std::uint32_t height, std::uint32_t width) const {
    return type == element && rows == height && columns == width && held == held_as(element);
  }

  /// Widens `count` elements in memory, `from_stride` bytes apart, into every `step`th element
  /// from `first`.
  void set(std::size_t first, std::size_t step, std::size_t count, const std::byte* from,
           std::int64_t from_stride);

  /// Loads `lines` runs of `length` packed bits.
  void set_bits(std::size_t lines, std::size_t length, const std::byte* from, std::int64_t stride);

  /// Writes elements of an accumulator in its own type.
  void get(std::size_t first, std::size_t count, std::byte* to) const;
};

struct TileRegisters {
  bool enabled = false;
  TileShape shape{1, 1, 1};
  std::array<Tile, describe(File::x).count + describe(File::y).count> operands;  ///< X, then Y
  std::array<Tile, describe(File::z).count> accumulators;

  Tile& operand(Register reg) {
    return operands[(reg.file == File::x ? 0 : describe(File::x).count) + reg.index];
  }
};

/// z += x y, with k ascending and one rounding a step. The types and shapes must fit together.
void multiply_accumulate(Tile& z, const Tile& x, const Tile& y);

}  // namespace hdcsim
