#include "workloads/compiler/graph/tensor.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "isa/limits.hpp"

namespace hdcsim::tensor {
namespace {

/// Whether `index` tells apart all the values of the axes that it uses, as the digits of a number.
bool separates(const Expr& index) {
  auto terms = Sum(index).terms;
  std::ranges::sort(terms, {}, [](const auto& term) { return std::abs(term.second); });
  Wide reach = 0;
  for (const auto& [term, weight] : terms) {
    if (term->axes == 0) continue;
    if (term->op != Op::axis || std::abs(weight) <= reach) return false;
    reach += Wide{std::abs(weight)} * term->range.most;
  }
  return true;
}

}  // namespace

std::int64_t size_of(const Shape& shape) {
  constexpr std::int64_t kMost = std::int64_t{1} << 48;
  Wide size = 1;
  for (const std::int64_t extent : shape) {
    if (extent < 0) throw Misuse(fmt::format("the shape {} has a negative size", to_string(shape)));
    size *= std::max<std::int64_t>(extent, 1);
    if (size > kMost) throw Misuse(fmt::format("a tensor of {} is too large", to_string(shape)));
  }
  return std::ranges::count(shape, 0) > 0 ? 0 : static_cast<std::int64_t>(size);
}

std::string to_string(const Shape& shape) { return fmt::format("[{}]", fmt::join(shape, ", ")); }

std::vector<Expr> axes_of(const Shape& shape) {
  std::vector<Expr> axes;
  for (const std::int64_t extent : shape)
    axes.push_back(axis(static_cast<int>(axes.size()), extent));
  return axes;
}

std::uint32_t axis_bits(const Shape& shape) {
  std::uint32_t bits = 0;
  for (const Expr& index : axes_of(shape)) bits |= index->axes;
  return bits;
}

std::vector<Expr> indices_at(Expr position, const Shape& shape) {
  std::vector<Expr> indices(shape.size());
  for (std::size_t n = shape.size(); n-- > 0;) {
    const std::int64_t extent = std::max<std::int64_t>(shape[n], 1);
    indices[n] = position % extent;
    position = position / extent;
  }
  return indices;
}

Expr position_of(const std::vector<Expr>& indices, const Shape& shape) {
  Expr position = 0;
  for (std::size_t n = 0; n < shape.size(); ++n) position = position * shape[n] + indices[n];
  return position;
}

Shape Store::padded() const {
  Shape laid = shape;
  if (planes > 0) laid.back() = divup(laid.back(), 64) * 64;
  return laid;
}

std::int64_t Store::plane_bytes() const { return size_of(padded()) * element_bits() / 8; }

void Store::narrow(bool by_rows) {
  type = range.narrowest();
  const bool long_rows = !shape.empty() && shape.back() >= 64 && shape.back() <= kMaxDimension;
  if (by_rows && long_rows && range.levels() <= 3 && range.fits(Type::i16))
    planes = static_cast<int>(range.levels()) - 1;
}

Expr Tensor::at(std::vector<Expr> indices) const {
  // A pass finds the tensors that it changes through their loads.
  return Expr(Node{.op = Op::load,
                   .type = type,
                   .args = std::move(indices),
                   .tensor = const_cast<Tensor*>(this),
                   .range = range});
}

std::vector<Expr> Tensor::loads() const {
  if (!body) return {};
  Node all{.op = Op::given, .args = target};
  all.args.push_back(body);
  return find(Expr(std::move(all)), Op::load);
}

void Tensor::replace_loads(const std::function<bool(const Expr&)>& chosen,
                           const std::function<Expr(Tensor&, const std::vector<Expr>&)>& by) {
  if (!body) return;
  const std::function<Expr(const Expr&)> rule = [&](const Expr& part) -> Expr {
    if (part->op != Op::load || !chosen(part)) return {};
    std::vector<Expr> indices = part->args;
    for (Expr& index : indices) index = rewrite(index, rule);
    return by(*part->tensor, indices);
  };
  body = rewrite(body, rule);
  for (Expr& index : target) index = rewrite(index, rule);
}

std::uint32_t Tensor::colliding_axes() const {
  std::uint32_t axes = axis_bits(domain);
  for (const Expr& index : target) axes &= separates(index) ? ~index->axes : ~0U;
  return axes;
}

bool reads_bits(const Expr& part) {
  return (part->op == Op::load || part->op == Op::read) && part->tensor->store->planes > 0;
}

}  // namespace hdcsim::tensor
