// What a program sees as a tensor: a shape, a type, and an expression for an element. The views
// here move no data, and only rearrange indices. Each throws Misuse for shapes that do not fit.
#pragma once

#include <variant>

#include "workloads/compiler/graph/tensor.hpp"

namespace hdcsim::tensor {

struct View {
  Shape shape;
  Type type = Type::i32;  ///< of its arithmetic: i32, i64, f32 or f64
  Expr element;
  bool number = false;  ///< written as one, so it takes the type of what it meets
  bool truths = false;  ///< from a comparison, so that NumPy would take it for a mask

  [[nodiscard]] int rank() const { return static_cast<int>(shape.size()); }
  /// An axis as the program counts it, negative from the end.
  [[nodiscard]] int axis_number(std::int64_t given) const;
};

/// Narrower types widen for arithmetic, as integers do in C.
Type arithmetic_type(Type stored);

View arange(std::int64_t count);
/// Rounds or wraps to `type`.
View converted(const View& view, Type type);
/// One size may be -1, for whatever is left.
View reshaped(const View& view, Shape shape);
View permuted(const View& view, const Shape& order);
View broadcast(const View& view, const Shape& shape);
/// The shape to which both broadcast, by NumPy's rule.
Shape common_shape(const Shape& a, const Shape& b);

struct Slice {
  std::optional<std::int64_t> first, end, step;
};
struct NewAxis {};
struct Ellipsis {};
using Subscript = std::variant<std::int64_t, Slice, NewAxis, Ellipsis, View>;

/// Indexing as in NumPy, but that the axes of index tensors always stand where the first of them
/// is.
View indexed(const View& view, std::vector<Subscript> subscripts);

}  // namespace hdcsim::tensor
