#include "base/error.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>

#include <fmt/core.h>

namespace hdcsim {
namespace {

/// Edits that turn one word into the other, ignoring case. Swapping neighbours is one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [](unsigned char x, unsigned char y) {
    return std::tolower(x) == std::tolower(y);
  };
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  std::iota(cost[0].begin(), cost[0].end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    cost[i][0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replace = cost[i - 1][j - 1] + (same(a[i - 1], b[j - 1]) ? 0 : 1);
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, replace});
      if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1])) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

}  // namespace

std::string to_string(const Location& location) {
  std::string text = location.file;
  if (location.line > 0) text += fmt::format(":{}", location.line);
  if (location.line > 0 && location.column > 0) text += fmt::format(":{}", location.column);
  return text;
}

InputError::InputError(const Location& location, std::string_view cause)
    : std::runtime_error(location.file.empty()
                             ? std::string(cause)
                             : fmt::format("{}: {}", to_string(location), cause)) {}

std::string suggestion(std::string_view wrong, const std::vector<std::string>& known) {
  constexpr std::size_t kLongestName = 200;
  if (wrong.size() > kLongestName) return "";
  const std::string* nearest = nullptr;
  std::size_t least = std::clamp<std::size_t>(wrong.size() / 3, 1, 3) + 1;
  for (const std::string& name : known) {
    // A key given without its table, such as `banks`, is as good as one edit away.
    const bool tail = name.ends_with(fmt::format(".{}", wrong));
    const std::size_t distance = tail ? 1 : edit_distance(wrong, name);
    if (distance < least) {
      least = distance;
      nearest = &name;
    }
  }
  return nearest == nullptr ? "" : fmt::format("; did you mean '{}'?", *nearest);
}

}  // namespace hdcsim
