#include "isa/instructions/arithmetic.hpp"
#include "isa/instructions/families.hpp"

namespace hdcsim {
namespace {

using namespace arithmetic;

enum class Leaves : std::uint8_t { scalar, one_per_row, one_per_column };

/// Halves `count` elements, `stride` bytes apart, until the result is in the first.
template <auto Function, Type T>
void halve(std::byte* first, std::size_t count, std::size_t stride) {
  while (count > 1) {
    const std::size_t half = (count + 1) / 2;
    for (std::size_t n = 0; n + half < count; ++n) {
      std::byte* a = first + n * stride;
      Element<T>::write(a, Function(Element<T>::read(a), Element<T>::read(a + half * stride)));
    }
    count = half;
  }
}

using Halve = void (*)(std::byte*, std::size_t, std::size_t);

void reduce(Thread& t, const Instruction& i, Leaves leaves, Halve fold) {
  const std::size_t bytes = bytes_of(i.type);
  const std::uint32_t width =
      leaves == Leaves::scalar ? t.length : t.bounded(i.operands[2], "the width", 1, t.length);
  if (t.length % width != 0) fault("{} lanes are not whole rows of {}", t.length, width);
  const std::uint32_t height = t.length / width;
  std::byte* matrix = t.workbench.result.bytes.data();
  std::memcpy(matrix, t.vector(i.operands[1]), t.length * bytes);

  const bool down = leaves == Leaves::one_per_column;
  t.record.results = down ? width : height;
  for (std::size_t n = 0; n < t.record.results && !i.skipped; ++n) {
    std::byte* line = matrix + n * (down ? 1 : width) * bytes;
    fold(line, down ? height : width, (down ? width : 1) * bytes);
    if (leaves == Leaves::scalar) {
      t.scalar(i.operands[0]) = read_extended(line, i.type);
    } else {
      copy_element(t.vector(i.operands[0]) + n * bytes, line, bytes);
    }
  }
  t.works_on(t.length, bits_of(i.type));
}

template <auto Function, Leaves Result>
struct Reduce {
  template <Type T>
  static void execute(Thread& t, const Instruction& i) {
    reduce(t, i, Result, &halve<Function, T>);
  }
};

template <auto Function, Leaves Result>
Semantics tree() {
  return typed<Reduce<Function, Result>, kNumbers>();
}

}  // namespace

Family reduction_family() {
  using enum Leaves;
  const auto through = [](std::string_view timing) {
    Traits traits = reducing(timing, field::kSize | field::kResults);
    traits.float_timing = "reduce_float";
    return traits;
  };
  const Traits tree_traits = through("reduce");
  // clang-format off
  return {"Reductions", "Each is a halving tree. Of n values, with h = n / 2 rounded up, value i is a and value i + h is b; an odd middle value passes through. `vrows` and `vcolumns` see the lanes as a row-major matrix of the given width, and write their results from lane 0.", {
    {"vreduce.add", "rd, vs", tree_traits, tree<kAdd, scalar>(), "The sum of the lanes."},
    {"vreduce.mul", "rd, vs", through("reduce_product"), tree<kMul, scalar>(), "Their product."},
    {"vreduce.max", "rd, vs", tree_traits, tree<kMax, scalar>(), "Their maximum, by a > b ? a : b."},
    {"vreduce.min", "rd, vs", tree_traits, tree<kMin, scalar>(), "Their minimum, by a < b ? a : b."},
    {"vrows.add", "vd, vs, width", tree_traits, tree<kAdd, one_per_row>(), "The sum of each row."},
    {"vrows.mul", "vd, vs, width", tree_traits, tree<kMul, one_per_row>(), "The product of each row."},
    {"vrows.max", "vd, vs, width", tree_traits, tree<kMax, one_per_row>(), "The maximum of each row."},
    {"vrows.min", "vd, vs, width", tree_traits, tree<kMin, one_per_row>(), "The minimum of each row."},
    {"vcolumns.add", "vd, vs, width", tree_traits, tree<kAdd, one_per_column>(), "The sum of each column."},
    {"vcolumns.mul", "vd, vs, width", tree_traits, tree<kMul, one_per_column>(), "The product of each column."},
    {"vcolumns.max", "vd, vs, width", tree_traits, tree<kMax, one_per_column>(), "The maximum of each column."},
    {"vcolumns.min", "vd, vs, width", tree_traits, tree<kMin, one_per_column>(), "The minimum of each column."},
  }};
  // clang-format on
}

}  // namespace hdcsim
