#include "workloads/compiler/graph/range.hpp"

#include <algorithm>
#include <utility>

namespace hdcsim::tensor {
namespace {

Wide common_step(Wide a, Wide b) {
  while (b != 0) a = std::exchange(b, a % b);
  return a < 0 ? -a : a;
}

}  // namespace

Range Range::between(Wide least, Wide most, Wide step) {
  if (least < INT64_MIN || most > INT64_MAX) return {};
  if (step == 0 || step > INT64_MAX) step = 1;
  return {static_cast<std::int64_t>(least), static_cast<std::int64_t>(most),
          static_cast<std::int64_t>(least == most ? 0 : step)};
}

Range Range::of(Type type) {
  const Wide values = Wide{1} << bits_of(type);
  return is_unsigned(type) ? between(0, values - 1) : between(-values / 2, values / 2 - 1);
}

bool Range::has(std::int64_t value) const {
  return least <= value && value <= most && (step <= 1 || (Wide{value} - least) % step == 0);
}

bool Range::fits(Type type) const {
  if (is_integer(type)) return within(of(type).least, of(type).most);
  if (type != Type::f32 && type != Type::f64) return false;
  return magnitude() <= Wide{1} << (type == Type::f32 ? 24 : 53);
}

Type Range::narrowest() const {
  for (const Type type : {Type::i8, Type::i16, Type::i32}) {
    if (fits(type)) return type;
  }
  return Type::i64;
}

Wide Range::magnitude() const { return std::max(-Wide{least}, Wide{most}); }

Range Range::operator+(const Range& other) const {
  return between(Wide{least} + other.least, Wide{most} + other.most, common_step(step, other.step));
}

Range Range::operator*(const Range& other) const {
  const auto [low, high] = std::minmax({Wide{least} * other.least, Wide{least} * other.most,
                                        Wide{most} * other.least, Wide{most} * other.most});
  return between(low, high,
                 common_step(common_step(Wide{least} * other.step, Wide{other.least} * step),
                             Wide{step} * other.step));
}

Range Range::operator|(const Range& other) const {
  return between(std::min(least, other.least), std::max(most, other.most),
                 common_step(common_step(step, other.step), Wide{least} - other.least));
}

Range Range::summed(const Range& count) const {
  const Range ends = *this * count;
  if (!ends.known()) return ends;
  return between(ends.least, ends.most, common_step(step, Wide{least} * count.step));
}

}  // namespace hdcsim::tensor
