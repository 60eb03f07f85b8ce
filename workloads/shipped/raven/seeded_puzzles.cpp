// The default input of `raven`.
#include "workloads/job/seeded_random.hpp"
#include "workloads/shipped/raven/puzzles.hpp"

namespace hdcsim {
namespace {

constexpr std::int32_t kValues = 10;
constexpr std::int32_t kAttributes = 3;

using Row = std::array<std::int32_t, 3>;
using Matrix = std::array<Row, 3>;

std::int32_t between(SeededRandom& random, std::int32_t low, std::int32_t high) {
  return low + static_cast<std::int32_t>(random.below(high - low + 1));
}

Matrix progression(SeededRandom& random) {
  const std::int32_t step = between(random, -2, 2);
  Matrix matrix;
  for (Row& row : matrix) {
    const std::int32_t middle = between(random, std::abs(step), kValues - 1 - std::abs(step));
    row = {middle - step, middle, middle + step};
  }
  return matrix;
}

Matrix arithmetic(SeededRandom& random) {
  const bool subtract = random.below(2) == 1;
  Matrix matrix;
  for (Row& row : matrix) {
    const std::int32_t sum = between(random, 1, kValues - 1);
    const std::int32_t part = between(random, 1, sum);
    row = subtract ? Row{sum, part, sum - part} : Row{sum - part, part, sum};
  }
  return matrix;
}

Matrix distribution(SeededRandom& random) {
  Row values{between(random, 0, kValues - 1)};
  for (const std::size_t i : {1, 2})
    values[i] = (values[i - 1] + between(random, 1, (kValues - 1) / 2)) % kValues;
  const std::size_t shift = between(random, 1, 2);
  Matrix matrix;
  for (std::size_t i = 0; i < 9; ++i) matrix[i / 3][i % 3] = values[(i + i / 3 * shift) % 3];
  return matrix;
}

}  // namespace

std::vector<Puzzle> seeded_puzzles(std::int64_t seed, std::size_t count) {
  constexpr std::array kRules{progression, arithmetic, distribution};
  SeededRandom random(seed, "puzzles");
  std::vector<Puzzle> puzzles(count);
  for (Puzzle& puzzle : puzzles) {
    const std::int32_t target = between(random, 0, Puzzle::kCandidates - 1);
    puzzle.target = target;
    for (std::int32_t attribute = 0; attribute < kAttributes; ++attribute) {
      const auto rule = kRules[random.below(kRules.size())];
      const Matrix matrix = rule(random);
      const std::int32_t right = matrix[2][2];
      const std::int32_t wrong = (right + between(random, 1, kValues - 1)) % kValues;
      Puzzle::Values& values = puzzle.attributes.emplace_back();
      for (std::size_t i = 0; i < Puzzle::kContext; ++i) values[i] = matrix[i / 3][i % 3];
      for (std::size_t i = 0; i < Puzzle::kCandidates; ++i)
        values[Puzzle::kContext + i] = ((i ^ target) >> attribute & 1) == 0 ? right : wrong;
    }
  }
  return puzzles;
}

}  // namespace hdcsim
