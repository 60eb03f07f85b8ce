// Raven's progressive matrices as JSON: the attributes of each panel, with no images.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace hdcsim {

struct Puzzle {
  static constexpr std::size_t kContext = 8;
  static constexpr std::size_t kCandidates = 8;
  static constexpr std::int32_t kMaxValue = 1023;
  /// One attribute of the matrix's panels, row by row, and then of the candidates.
  using Values = std::array<std::int32_t, kContext + kCandidates>;

  std::vector<Values> attributes;      ///< as many in every puzzle of a file, and at least one
  std::optional<std::int32_t> target;  ///< the right candidate, for scoring only
};

/// In the file's order. `ignore` is a comma list of attributes to leave out, if they are there.
std::vector<Puzzle> read_puzzles(const std::filesystem::path& path, const std::string& ignore);

/// Three attributes with values from 0 to 9, each under a rule of its own. The candidates are all
/// the mixtures of right and wrong values, so that they alone give nothing away.
std::vector<Puzzle> seeded_puzzles(std::int64_t seed, std::size_t count);

}  // namespace hdcsim
