#include "workloads/compiler/graph/view.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace hdcsim::tensor {
namespace {

View seen_as(const View& view, Shape shape, const std::vector<Expr>& indices) {
  if (shape.size() > kMaxAxes) throw Misuse(fmt::format("a tensor has at most {} axes", kMaxAxes));
  const Expr element = size_of(shape) == 0 ? cast(view.type, 0) : substitute(view.element, indices);
  return {std::move(shape), view.type, element, view.number, view.truths};
}

/// The indices of a tensor of `shape` whose axes end where those of another end.
std::vector<Expr> aligned(const Shape& shape, const std::vector<Expr>& axes) {
  return {axes.end() - std::ssize(shape), axes.end()};
}

/// Its first element, and how many there are.
std::pair<std::int64_t, std::int64_t> span_of(const Slice& slice, std::int64_t extent) {
  const std::int64_t step = slice.step.value_or(1);
  if (step == 0 || step == INT64_MIN) throw Misuse(fmt::format("a slice cannot step by {}", step));
  const std::int64_t least = step > 0 ? 0 : -1;
  const auto place = [&](std::optional<std::int64_t> given, bool low) {
    if (!given) return low ? least : least + extent;
    return std::clamp(*given < 0 ? *given + extent : *given, least, least + extent);
  };
  const std::int64_t first = place(slice.first, step > 0);
  const std::int64_t length = (place(slice.end, step < 0) - first) * (step > 0 ? 1 : -1);
  return {first, length <= 0 ? 0 : (length - 1) / std::abs(step) + 1};
}

/// Spells out the axes that an ellipsis, or the end, stands for.
void complete(std::vector<Subscript>& subscripts, const View& view) {
  const auto is_ellipsis = [](const Subscript& s) { return std::holds_alternative<Ellipsis>(s); };
  const auto named = std::ranges::count_if(subscripts, [&](const Subscript& s) {
    return !is_ellipsis(s) && !std::holds_alternative<NewAxis>(s);
  });
  if (named > view.rank())
    throw Misuse(fmt::format("{} indices are too many for {}", named, to_string(view.shape)));
  if (std::ranges::count_if(subscripts, is_ellipsis) > 1) throw Misuse("only one '...' is allowed");
  auto at = std::ranges::find_if(subscripts, is_ellipsis);
  if (at != subscripts.end()) at = subscripts.erase(at);
  subscripts.insert(at, view.rank() - named, Slice{});
}

}  // namespace

int View::axis_number(std::int64_t given) const {
  if (given < -rank() || given >= rank())
    throw Misuse(fmt::format("a tensor of {} has no axis {}", to_string(shape), given));
  return static_cast<int>(given < 0 ? given + rank() : given);
}

Type arithmetic_type(Type stored) {
  if (is_float(stored)) return stored == Type::f64 ? Type::f64 : Type::f32;
  return Range::of(stored).fits(Type::i32) ? Type::i32 : Type::i64;
}

View arange(std::int64_t count) {
  return {{count}, size_of({count}) > INT32_MAX ? Type::i64 : Type::i32, axis(0, count)};
}

View converted(const View& view, Type type) {
  return {view.shape, arithmetic_type(type), cast(arithmetic_type(type), cast(type, view.element))};
}

View reshaped(const View& view, Shape shape) {
  const std::string asked = to_string(shape);
  if (const auto open = std::ranges::find(shape, -1); open != shape.end()) {
    *open = 1;
    *open = size_of(view.shape) / std::max<std::int64_t>(size_of(shape), 1);
  }
  if (size_of(shape) != size_of(view.shape) || shape.size() > kMaxAxes)
    throw Misuse(fmt::format("cannot reshape {} to {}", to_string(view.shape), asked));
  return seen_as(view, shape, indices_at(position_of(axes_of(shape), shape), view.shape));
}

View permuted(const View& view, const Shape& order) {
  Shape shape;
  std::vector<Expr> indices(view.rank());
  for (const std::int64_t given : order) {
    const int from = view.axis_number(given);
    if (indices[from]) break;
    indices[from] = axis(static_cast<int>(shape.size()), view.shape[from]);
    shape.push_back(view.shape[from]);
  }
  if (shape.size() != view.shape.size() || shape.size() != order.size()) {
    throw Misuse(fmt::format("{} does not name each axis of {} once", to_string(order),
                             to_string(view.shape)));
  }
  return seen_as(view, shape, indices);
}

Shape common_shape(const Shape& a, const Shape& b) {
  Shape shape = a.size() >= b.size() ? a : b;
  const Shape& shorter = a.size() >= b.size() ? b : a;
  for (std::size_t n = 1; n <= shorter.size(); ++n) {
    std::int64_t& extent = shape[shape.size() - n];
    const std::int64_t other = shorter[shorter.size() - n];
    if (extent != other && extent != 1 && other != 1)
      throw Misuse(fmt::format("shapes do not fit: {} and {}", to_string(a), to_string(b)));
    if (extent == 1) extent = other;
  }
  return shape;
}

View broadcast(const View& view, const Shape& shape) {
  if (view.shape == shape) return view;
  if (common_shape(view.shape, shape) != shape || shape.size() > kMaxAxes) {
    throw Misuse(fmt::format("shapes do not fit: {} cannot fill {}", to_string(view.shape),
                             to_string(shape)));
  }
  return seen_as(view, shape, aligned(view.shape, axes_of(shape)));
}

View indexed(const View& view, std::vector<Subscript> subscripts) {
  complete(subscripts, view);
  Shape gathered;
  for (const Subscript& subscript : subscripts) {
    if (const auto* index = std::get_if<View>(&subscript)) {
      if (is_float(index->type)) throw Misuse("an index must be an integer; convert it with i32()");
      if (index->truths)
        throw Misuse(
            "a mask cannot index, as shapes never depend on data; use where(), or i32() for "
            "indices of 0 and 1");
      gathered = common_shape(gathered, index->shape);
    }
  }
  Shape shape;
  const auto add_axis = [&](std::int64_t extent) {
    if (shape.size() == kMaxAxes)
      throw Misuse(fmt::format("a tensor has at most {} axes", kMaxAxes));
    shape.push_back(extent);
    return axis(static_cast<int>(shape.size()) - 1, extent);
  };
  std::vector<Expr> indices;
  std::vector<Expr> gathered_axes;
  for (const Subscript& subscript : subscripts) {
    if (std::holds_alternative<NewAxis>(subscript)) {
      add_axis(1);
      continue;
    }
    const std::int64_t extent = view.shape[indices.size()];
    Expr index;
    if (const auto* slice = std::get_if<Slice>(&subscript)) {
      const auto [first, count] = span_of(*slice, extent);
      indices.push_back(add_axis(count) * slice->step.value_or(1) + first);
      continue;
    }
    if (const auto* place = std::get_if<std::int64_t>(&subscript)) {
      index = *place < 0 && *place >= -extent ? *place + extent : *place;
    } else {
      while (gathered_axes.size() < gathered.size())
        gathered_axes.push_back(add_axis(gathered[gathered_axes.size()]));
      const View& places = std::get<View>(subscript);
      index = substitute(places.element, aligned(places.shape, gathered_axes));
    }
    const bool never_fits = index->range.most < 0 || index->range.least >= extent || extent == 0;
    if (never_fits && size_of(gathered) > 0) {
      throw Misuse(fmt::format("index {} is outside axis {} of {}", index->range.least,
                               indices.size(), to_string(view.shape)));
    }
    indices.push_back(checked(index, std::max<std::int64_t>(extent, 1)));
  }
  return seen_as(view, shape, indices);
}

}  // namespace hdcsim::tensor
