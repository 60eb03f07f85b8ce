#include "workloads/compiler/language/buffers.hpp"

#include <cmath>

#include <fmt/core.h>

#include "base/error.hpp"
#include "isa/assembler/scope.hpp"
#include "isa/numbers/formats.hpp"
#include "isa/program.hpp"

namespace hdcsim::tensor {
namespace {

/// Calls `use` with each element. Stops, and returns false, at one that is not a whole number.
template <class Use>
bool for_each_whole(const Array& array, Use use) {
  const auto is_used = [&](double value) {
    if (!(std::abs(value) <= 0x1p24) || value != static_cast<std::int32_t>(value)) return false;
    use(static_cast<std::int32_t>(value));
    return true;
  };
  // The commonest type goes without decoding, as an input may have many millions of elements.
  if (array.type() == Type::f32) return std::ranges::all_of(array.view<float>(), is_used);
  for (std::size_t i = 0; i < array.size(); ++i) {
    if (is_integer(array.type())) {
      use(static_cast<std::int64_t>(extend(array.type(), array.bits(i))));
    } else if (!is_used(array.value(i))) {
      return false;
    }
  }
  return true;
}

/// Nothing, unless they are all whole numbers.
std::optional<Range> scan(const Array& array) {
  std::optional<Range> range;
  const bool whole = for_each_whole(array, [&](std::int64_t value) {
    // Which end a sign is at follows no pattern, so the two share one branch.
    const auto is = [&](Wide end) { return static_cast<int>(value == end); };
    if (range && (is(range->least) + is(range->most) > 0 || range->has(value))) return;
    const Range one{value, value, 0};
    range = range ? *range | one : one;
  });
  return whole ? range : std::nullopt;
}

std::optional<Range> range_of(const BufferFacts& facts) {
  std::optional<Range> range;
  if (facts.values != nullptr) range = scan(*facts.values);
  if (facts.bounds != nullptr && is_integer(facts.type)) {
    range = scan(*facts.bounds);
    range->step = 1;
  }
  // An input is never taken for a constant, which would leave nothing to simulate.
  if (range && range->least == range->most)
    range = *range | (range->least > 0 ? Range{0, 0, 0} : Range{1, 1, 0});
  return range;
}

Type seen_type(const Store& store) {
  return store.planes > 0 ? Type::i32 : arithmetic_type(store.type);
}

}  // namespace

Buffers::Buffers(Graph& graph, const std::vector<BufferFacts>& facts) : graph_(graph) {
  for (const BufferFacts& buffer : facts) {
    // Assembly would take a name such as x1 for a register.
    const bool reserved = is_reserved({.kind = Token::Kind::word, .text = buffer.name});
    const std::string symbol =
        reserved ? fmt::format("{:#x}", buffer_address(all_.size())) : buffer.name;
    all_[buffer.name] = {buffer,
                         &graph.stores.emplace_back(
                             Store{.shape = buffer.shape, .type = buffer.type, .buffer = symbol})};
  }
}

std::vector<std::string> Buffers::names() const {
  std::vector<std::string> names;
  names.reserve(all_.size());
  for (const auto& [name, buffer] : all_) names.push_back(name);
  return names;
}

Tensor& Buffers::anything(Buffer& buffer) {
  Store& store = *buffer.store;
  buffer.narrowed = nullptr;
  buffer.version = is_float(store.type)
                       ? &graph_.contents(store, store.type, {}, buffer.version)
                       : &graph_.contents(store, Type::i64,
                                          store.planes > 0 ? store.range : Range::of(store.type),
                                          buffer.version);
  return *buffer.version;
}

Tensor& Buffers::version_of(Buffer& buffer, bool is_read) {
  constexpr std::int64_t kLeastWorthCopying = 64;
  if (buffer.version != nullptr) return *buffer.version;
  const Store& store = *buffer.store;
  if (store.shape.size() > kMaxAxes)
    throw Misuse(fmt::format("'{}' has more than {} axes", buffer.facts.name, kMaxAxes));
  Tensor& first = anything(buffer);
  if (!is_read || !graph_.with.narrowing || store.planes > 0) return first;
  const std::optional<Range> range = range_of(buffer.facts);
  if (!range) return first;
  if (is_integer(store.type)) first.range = *range;
  Store narrow{.shape = store.shape, .range = *range, .original = buffer.facts.name};
  narrow.narrow(true);
  const bool gains = is_float(store.type) || narrow.element_bits() < store.element_bits();
  if (gains && size_of(store.shape) >= kLeastWorthCopying) {
    Store& copy =
        graph_.stores.emplace_back(Store{.shape = store.shape, .original = buffer.facts.name});
    buffer.narrowed = &graph_.contents(copy, Type::i64, *range);
  }
  return first;
}

View Buffers::read(const std::string& name) {
  Buffer& buffer = all_.at(name);
  Tensor& version = version_of(buffer, true);
  return Graph::view_of(buffer.narrowed != nullptr ? *buffer.narrowed : version,
                        seen_type(*buffer.store));
}

void Buffers::write(const std::string& name, const std::vector<Subscript>& place, View value,
                    bool adds) {
  Buffer& buffer = all_.at(name);
  const Store& store = *buffer.store;
  Tensor& old = version_of(buffer, adds || !place.empty());
  // As with a file, a single row or column may stand for any shape with as many elements.
  const auto is_line = [](const Shape& shape) {
    return std::ranges::count(shape, 1) + 1 >= std::ssize(shape);
  };
  if (place.empty() && size_of(value.shape) == size_of(store.shape) &&
      (is_line(value.shape) || is_line(store.shape)))
    value = reshaped(value, store.shape);
  if (store.planes > 0 && is_float(value.type)) value = converted(graph_.sign(value), Type::i32);
  buffer.version =
      &graph_.updated(old, store.planes > 0 ? value.type : seen_type(store), place, value, adds);
  if (buffer.version != &old) {
    buffer.version->name = name;
    buffer.narrowed = nullptr;
  }
}

void Buffers::pack(const std::string& name, std::int64_t dimension) {
  if (!has(name))
    throw Misuse(fmt::format("there is no buffer '{}'{}", name, suggestion(name, names())));
  const Buffer& buffer = all_.at(name);
  Store& store = *buffer.store;
  if (buffer.version != nullptr || store.planes > 0)
    throw Misuse(fmt::format("'{}' has been used already", name));
  if (dimension < 1 || dimension > kMaxDimension)
    throw Misuse(fmt::format("a dimension is from 1 to {}", kMaxDimension));
  if (store.type != Type::u64 || store.shape.empty() ||
      store.shape.back() != divup(dimension, 64)) {
    throw Misuse(fmt::format("'{}' is {} of {}, but {} bits need rows of {} u64", name,
                             to_string(store.shape), name_of(store.type), dimension,
                             divup(dimension, 64)));
  }
  store.shape.back() = dimension;
  store.planes = 1;
  store.range = {-1, 1, 2};
}

void Buffers::overwrite_all() {
  for (auto& [name, buffer] : all_) {
    if (buffer.store->shape.size() <= kMaxAxes) anything(buffer).kept = true;
  }
}

Array narrowed_copy(const Array& original, const Store& store) {
  if (store.planes == 0) {
    Array copy(store.type, original.shape());
    std::size_t i = 0;
    for_each_whole(original, [&](std::int64_t value) { copy.set_bits(i++, value); });
    return copy;
  }
  const std::size_t length = store.shape.back();
  const std::size_t words = divup(length, 64);
  const std::size_t rows = original.size() / length;
  Array copy(Type::u64, {store.planes * rows, words});
  const std::span<std::uint64_t> bits = copy.view<std::uint64_t>();
  std::size_t row = 0;
  std::size_t column = 0;
  for_each_whole(original, [&](std::int64_t value) {
    for (int plane = 0; plane < store.planes; ++plane) {
      const std::uint64_t set = value > store.range.least + plane * store.range.step ? 1 : 0;
      bits[(plane * rows + row) * words + column / 64] |= set << column % 64;
    }
    if (++column < length) return;
    column = 0;
    ++row;
  });
  return copy;
}

}  // namespace hdcsim::tensor
