#include "workloads/reference/mx.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "workloads/reference/narrow_floats.hpp"

namespace hdcsim::reference {
namespace {

/// An element format: the value of each code, and the nearest code to a value.
class Elements {
 public:
  explicit Elements(std::string_view name) : integer_(name == "i8") {
    if (integer_) {
      for (int code = 0; code < 256; ++code)
        values_.push_back(static_cast<float>(code < 128 ? code : code - 256) / 64);
      return;
    }
    values_ = narrow_float_values(name);
    for (std::size_t code = 1; code < values_.size() / 2 && std::isfinite(values_[code]); ++code)
      midpoints_.push_back((values_[code - 1] + values_[code]) / 2);
  }

  [[nodiscard]] int emax() const { return integer_ ? 0 : std::ilogb(values_[midpoints_.size()]); }
  [[nodiscard]] float value(std::uint8_t code) const { return values_[code]; }

  /// Ties go to the even code, and what is too large to the largest.
  [[nodiscard]] std::uint8_t nearest(double x) const {
    if (integer_) return static_cast<std::uint8_t>(std::min(std::lrint(x * 64), 127L));
    const auto above = std::ranges::lower_bound(midpoints_, std::abs(x));
    auto code = static_cast<std::size_t>(above - midpoints_.begin());
    if (above != midpoints_.end() && *above == std::abs(x)) code += code % 2;
    return static_cast<std::uint8_t>(std::signbit(x) ? code + values_.size() / 2 : code);
  }

 private:
  bool integer_;
  std::vector<float> values_;
  std::vector<double> midpoints_;  ///< between each finite magnitude and the next
};

void add_block(std::span<const float> block, const Elements& elements, MxMatrix& result) {
  if (!std::ranges::all_of(block, [](float x) { return std::isfinite(x); })) {
    result.scales.push_back(0xFF);
    result.codes.insert(result.codes.end(), block.size(), 0);
    result.values.insert(result.values.end(), block.size(),
                         std::numeric_limits<float>::quiet_NaN());
    return;
  }
  float largest = 0;
  for (const float x : block) largest = std::max(largest, std::abs(x));
  const int exponent = largest == 0 ? -127 : std::max(std::ilogb(largest) - elements.emax(), -127);
  result.scales.push_back(static_cast<std::uint8_t>(exponent + 127));
  const float scale = std::ldexp(1.0F, exponent);
  const double inverse = std::ldexp(1.0, -exponent);
  for (const float x : block) {
    // Only MXINT8 reaches this scale, at which its -2 would stand for -inf.
    const double scaled = exponent == 127 ? std::max(x * inverse, -127.0 / 64) : x * inverse;
    result.codes.push_back(elements.nearest(scaled));
    result.values.push_back(elements.value(result.codes.back()) * scale);
  }
}

}  // namespace

MxMatrix mx_quantize(std::span<const float> matrix, std::size_t columns, std::string_view element) {
  const Elements elements(element);
  MxMatrix result;
  result.codes.reserve(matrix.size());
  result.values.reserve(matrix.size());
  for (std::size_t row = 0; row < matrix.size(); row += columns) {
    for (std::size_t first = 0; first < columns; first += kMxBlock)
      add_block(matrix.subspan(row + first, std::min(kMxBlock, columns - first)), elements, result);
  }
  return result;
}

RowMaxima mx_absmax(std::span<const std::uint16_t> block) {
  constexpr std::array<std::size_t, kMxBlock> kRowOfLane{0,  16, 8,  24, 4,  20, 12, 28, 2,  18, 10,
                                                         26, 6,  22, 14, 30, 1,  17, 9,  25, 5,  21,
                                                         13, 29, 3,  19, 11, 27, 7,  23, 15, 31};
  RowMaxima maxima;
  for (std::size_t row = 0; row < kMxBlock; ++row) {
    std::uint16_t largest = 0;
    for (const std::uint16_t bits : block.subspan(row * kMxBlock, kMxBlock))
      largest = std::max<std::uint16_t>(largest, bits & 0x7FFF);
    maxima.linear.push_back(largest);
  }
  for (const std::size_t row : kRowOfLane) maxima.interleaved.push_back(maxima.linear[row]);
  return maxima;
}

}  // namespace hdcsim::reference
