// What an analogue array makes of a product: noisy cells, and converters of few bits.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "isa/execution/bits.hpp"

namespace hdcsim {

struct Matrix {
  std::uint32_t rows = 0;  ///< one for each input
  std::uint32_t columns = 0;
  std::uint32_t bits = 0;  ///< of a weight's magnitude
  std::vector<std::int16_t> weights;
};

struct AnalogueArrays {
  std::uint32_t rows = 0;        ///< whose currents one conversion sums
  std::uint32_t input_bits = 1;  ///< in one read
  std::uint32_t cell_bits = 1;
  std::uint32_t adc_bits = 0;
  double noise = 0;  ///< times a phase-change cell's own
  double age_seconds = 0;
  std::uint64_t seed = 0;
};

/// A phase-change cell. Conductances are shares of the greatest, 25 uS. The figures are those of
/// PCMLikeNoiseModel in IBM's aihwkit.
struct PhaseChangeCell {
  /// `draw` is two standard normal numbers.
  PhaseChangeCell(double target, double noise, double age_seconds, std::pair<double, double> draw);

  double programmed = 0;
  double drifted = 0;
  double read_sigma = 0;
};

/// Two standard normal numbers from 64 random bits.
std::pair<double, double> normal_pair(std::uint64_t bits);

/// Arrays that hold a matrix. A weight is cut into slices of `cell_bits`, and each slice is the
/// difference of two cells. Noise follows from the seed, a cell's place and the input alone, so no
/// order of events can change it.
class Crossbar {
 public:
  Crossbar(const AnalogueArrays& arrays, const Matrix& matrix);

  /// x times the matrix. No magnitude in x has more than `bits`.
  [[nodiscard]] std::vector<std::int64_t> multiply(std::span<const std::int32_t> x,
                                                   std::uint32_t bits) const;

 private:
  /// In steps of a cell, row by row.
  struct Slice {
    std::vector<float> mean;
    std::vector<float> variance;  ///< of a read; empty with no noise
  };

  void program(const Matrix& matrix);
  /// What the converters make of one read of the rows from `first` on.
  [[nodiscard]] std::vector<float> read(const Slice& slice, std::span<const float> inputs,
                                        std::size_t first, double full_scale,
                                        const RandomStream& random) const;

  AnalogueArrays arrays_;
  std::size_t columns_;
  std::uint32_t cell_bits_;
  std::vector<Slice> slices_;
  double gain_ = 1;  ///< after the converters, which makes up for the mean drift
};

}  // namespace hdcsim
