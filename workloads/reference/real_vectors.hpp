// Real and complex hypervectors. Sums run in the order that docs/assembly.md gives, and no
// function of the host's maths library is used but fma, sqrt and rounding, which are exact.
#pragma once

#include "workloads/reference/binary.hpp"

namespace hdcsim::reference {

using Reals = std::vector<float>;
using RealView = std::span<const float>;

struct Stream {
  Word seed;
  Word index;

  [[nodiscard]] Word word(Word position) const { return random_word(seed, index, position); }
};

/// Uniform, with variance 1 / spread.
Reals random_reals(Stream stream, std::size_t size, std::size_t spread);

void add_scaled(std::span<float> sum, RealView vector, float weight);
/// The rows of `table`, each times its weight, added up.
Reals weighted_sum(RealView weights, RealView table);

float dot(RealView a, RealView b);
/// 0 if either is empty.
float cosine(float product, float square_a, float square_b);
float cosine(RealView a, RealView b);

/// Real parts, then imaginary parts.
Reals random_phasors(Stream stream, std::size_t size);
Reals complex_product(RealView a, RealView b, bool conjugate);

/// Of each block of `length` elements.
Reals convolved(RealView a, RealView b, std::size_t length);
Reals correlated(RealView a, RealView b, std::size_t length);
/// Fills one block with a fractional power of the stream's base.
void fractional_power(std::span<float> block, Stream stream, float exponent);

/// From exact sums, in f32; 0 if either is empty.
float integer_cosine(std::span<const std::int32_t> a, std::span<const std::int32_t> b);

}  // namespace hdcsim::reference
