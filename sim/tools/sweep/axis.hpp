// One `--vary KEY=V1,V2,...`, and the points that several of them span.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/parameter.hpp"

namespace hdcsim::sweep {

inline constexpr std::size_t kMaxPoints = 100'000;

struct Axis {
  enum class Target : std::uint8_t { base_architecture, architecture, workload };

  /// Finds the key among the parameters of the architecture and of the workload. A value of the
  /// wrong kind is refused. One that is only out of range is left to fail at its points.
  static Axis parse(const std::string& text, const std::vector<Parameter>& architecture,
                    const std::vector<Parameter>& workload);

  std::string column;  ///< the key as the user wrote it
  Target target = Target::architecture;
  std::string key;
  std::vector<Constant> values;  ///< booleans are text
};

/// For each axis, the position of a value.
using Point = std::vector<std::size_t>;

/// A CSV file with a key at the head of each column, and a point in each row. It fills `axes`.
std::vector<Point> read_points(const std::string& file, const std::vector<Parameter>& architecture,
                               const std::vector<Parameter>& workload, std::vector<Axis>& axes);

/// The grid with the last axis fastest, or `sample` different points of it in the same order. A
/// larger sample holds every point of a smaller one with the same seed.
std::vector<Point> choose_points(const std::vector<Axis>& axes, std::optional<std::uint64_t> sample,
                                 std::int64_t seed);

}  // namespace hdcsim::sweep
