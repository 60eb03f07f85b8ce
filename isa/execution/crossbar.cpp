#include "isa/execution/crossbar.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace hdcsim {
namespace {

/// So many bits of a number's magnitude, from `shift` up, with its sign.
std::int32_t digit_of(std::int32_t value, std::uint32_t shift, std::uint32_t bits) {
  const auto digit =
      static_cast<std::int32_t>(std::abs(std::int64_t{value}) >> shift & ((1U << bits) - 1));
  return value < 0 ? -digit : digit;
}

}  // namespace

PhaseChangeCell::PhaseChangeCell(double target, double noise, double age_seconds,
                                 std::pair<double, double> draw) {
  constexpr double kMicrosiemens = 25;
  constexpr double kFirstReadSeconds = 20;
  constexpr double kReadSeconds = 250e-9;
  const double sigma = (0.26348 + 1.9650 * target - 1.1731 * target * target) / kMicrosiemens;
  programmed = std::max(target + noise * sigma * draw.first, 0.0);

  const double logarithm = std::log(std::max(target, 1e-7));
  const double exponent =
      std::abs(std::clamp(0.0244 - 0.0155 * logarithm, 0.049, 0.1) +
               std::clamp(-0.0059 - 0.0125 * logarithm, 0.008, 0.045) * draw.second);
  const double seconds = kFirstReadSeconds + age_seconds;
  drifted = programmed * std::pow(seconds / kFirstReadSeconds, -noise * exponent);

  const double flicker = std::min(0.0088 / std::max(std::pow(programmed, 0.65), 1e-3), 0.2);
  read_sigma = noise * drifted * flicker *
               std::sqrt(std::log((seconds + kReadSeconds) / (2 * kReadSeconds)));
}

std::pair<double, double> normal_pair(std::uint64_t bits) {
  const double radius = std::sqrt(-2 * std::log((static_cast<double>(bits >> 32) + 1) * 0x1p-32));
  const double angle = 2 * std::numbers::pi * static_cast<std::uint32_t>(bits) * 0x1p-32;
  return {radius * std::cos(angle), radius * std::sin(angle)};
}

Crossbar::Crossbar(const AnalogueArrays& arrays, const Matrix& matrix)
    : arrays_(arrays),
      columns_(matrix.columns),
      cell_bits_(std::min(arrays.cell_bits, matrix.bits)),
      slices_((matrix.bits + cell_bits_ - 1) / cell_bits_) {
  for (std::uint32_t n = 0; n < slices_.size(); ++n) {
    for (const std::int16_t weight : matrix.weights)
      slices_[n].mean.push_back(static_cast<float>(digit_of(weight, n * cell_bits_, cell_bits_)));
  }
  if (arrays.noise > 0) program(matrix);
}

void Crossbar::program(const Matrix& matrix) {
  const double steps = (1U << cell_bits_) - 1;
  double programmed = 0;
  double drifted = 0;
  for (std::size_t n = 0; n < slices_.size(); ++n) {
    Slice& slice = slices_[n];
    slice.variance.resize(slice.mean.size());
    const RandomStream random(arrays_.seed, n + (std::uint64_t{matrix.columns} << 8));
    for (std::size_t at = 0; at < slice.mean.size(); ++at) {
      const auto cell = [&](double sign, std::size_t draw) {
        return PhaseChangeCell(std::max(sign * slice.mean[at], 0.0) / steps, arrays_.noise,
                               arrays_.age_seconds, normal_pair(random.word(draw)));
      };
      const PhaseChangeCell plus = cell(1, 2 * at);
      const PhaseChangeCell minus = cell(-1, 2 * at + 1);
      slice.mean[at] = static_cast<float>(steps * (plus.drifted - minus.drifted));
      slice.variance[at] =
          static_cast<float>(std::pow(steps * std::hypot(plus.read_sigma, minus.read_sigma), 2));
      programmed += plus.programmed + minus.programmed;
      drifted += plus.drifted + minus.drifted;
    }
  }
  if (drifted > 0) gain_ = programmed / drifted;
}

std::vector<float> Crossbar::read(const Slice& slice, std::span<const float> inputs,
                                  std::size_t first, double full_scale,
                                  const RandomStream& random) const {
  std::vector<float> sums(columns_);
  std::vector<float> variances(slice.variance.empty() ? 0 : columns_);
  for (std::size_t row = 0; row < inputs.size(); ++row) {
    const float input = inputs[row];
    if (input == 0) continue;
    const std::size_t at = (first + row) * columns_;
    for (std::size_t n = 0; n < sums.size(); ++n) sums[n] += input * slice.mean[at + n];
    for (std::size_t n = 0; n < variances.size(); ++n)
      variances[n] += input * input * slice.variance[at + n];
  }
  // The converter's codes span all that the rows could sum to. With one bit it is a comparator.
  const double step = std::max(full_scale / (std::exp2(arrays_.adc_bits - 1) - 1), 1.0);
  for (std::size_t n = 0; n < sums.size(); ++n) {
    double current = sums[n];
    if (!variances.empty()) current += std::sqrt(variances[n]) * normal_pair(random.word(n)).first;
    sums[n] = static_cast<float>(
        arrays_.adc_bits == 1
            ? std::copysign(full_scale, current)
            : step * std::round(std::clamp(current, -full_scale, full_scale) / step));
  }
  return sums;
}

std::vector<std::int64_t> Crossbar::multiply(std::span<const std::int32_t> x,
                                             std::uint32_t bits) const {
  std::uint64_t key = arrays_.seed;
  for (const std::int32_t value : x) key = RandomStream(key, value).word(0);
  const std::uint32_t input_bits = std::min(arrays_.input_bits, bits);
  const double full_scale =
      arrays_.rows * (std::exp2(input_bits) - 1) * (std::exp2(cell_bits_) - 1);
  std::vector<double> totals(columns_);
  std::vector<float> inputs;
  std::uint64_t reads = 0;
  for (std::size_t first = 0; first < x.size(); first += arrays_.rows) {
    for (std::uint32_t shift = 0; shift < bits; shift += input_bits) {
      inputs.clear();
      for (const std::int32_t value :
           x.subspan(first, std::min<std::size_t>(arrays_.rows, x.size() - first)))
        inputs.push_back(static_cast<float>(digit_of(value, shift, input_bits)));
      for (std::size_t n = 0; n < slices_.size(); ++n) {
        const std::vector<float> sums = read(slices_[n], inputs, first, full_scale, {key, reads++});
        const double weight = std::exp2(shift + n * cell_bits_);
        for (std::size_t column = 0; column < columns_; ++column)
          totals[column] += weight * sums[column];
      }
    }
  }
  std::vector<std::int64_t> results(columns_);
  std::ranges::transform(totals, results.begin(),
                         [&](double total) { return std::llround(gain_ * total); });
  return results;
}

}  // namespace hdcsim
