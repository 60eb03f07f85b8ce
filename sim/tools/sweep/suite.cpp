#include "sim/tools/sweep/suite.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include <fmt/core.h>

namespace hdcsim::sweep {
namespace {

/// One that expressions can use, and that starts no other column.
std::string name_for(const std::string& operand, std::set<std::string>& taken) {
  std::filesystem::path path = std::filesystem::absolute(operand).lexically_normal();
  if (!path.has_filename() || path.filename() == "workload.toml") path = path.parent_path();
  std::string name = path.stem().string();
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  if (std::isdigit(static_cast<unsigned char>(name[0])) != 0) name.insert(0, "_");
  std::string unique = name;
  for (int n = 2; !taken.insert(unique).second; ++n) unique = fmt::format("{}_{}", name, n);
  return unique;
}

/// Nothing, if some lack the figure or it has no mean.
std::optional<Constant> over_all(const std::string& column, const std::vector<Outcome>& members) {
  std::vector<Constant> values;
  for (const Outcome& member : members) {
    const auto figure = std::ranges::find(member.figures, column, &Figure::column);
    if (figure == member.figures.end()) return std::nullopt;
    values.push_back(figure->value);
  }
  if (std::ranges::count(values, values.front()) == std::ssize(values)) return values.front();
  // A doubt about one is a doubt about all. Of truths, "false" comes first.
  if (column == "uncertainty" || column == "saturations" || column == "notes")
    return std::ranges::max(values);
  if (std::ranges::min(values) == Constant("false")) return "false";
  double logarithms = 0;
  for (const Constant& value : values) {
    const auto* integer = std::get_if<std::int64_t>(&value);
    const auto* real = std::get_if<double>(&value);
    if (integer == nullptr && real == nullptr) return std::nullopt;
    logarithms += std::log(real != nullptr ? *real : static_cast<double>(*integer));
  }
  if (std::isnan(logarithms)) return std::nullopt;
  return std::exp(logarithms / static_cast<double>(values.size()));
}

}  // namespace

Outcome of_suite(const std::vector<std::string>& operands, const std::vector<Outcome>& members) {
  Outcome all;
  for (const Figure& figure : members.front().figures) {
    const std::string& column = figure.column;
    if (column.starts_with("launch.") || column.starts_with("breakdown.")) continue;
    if (const auto mean = over_all(column, members))
      all.figures.push_back({column, *mean, figure.is_metric});
  }
  std::set<std::string> taken{"estimate", "utilisation", "metrics", "replay"};
  for (std::size_t i = 0; i < members.size(); ++i) {
    const std::string name = name_for(operands[i], taken);
    for (const auto& [column, value, is_metric] : members[i].figures) {
      // What the report shows of the whole, it shows of each.
      const bool shown = is_metric || column == "seconds" || column == "energy_j";
      all.figures.push_back({fmt::format("{}.{}", name, column), value, shown});
    }
    for (const std::string& warning : members[i].warnings) {
      const auto has_it = [&](const Outcome& one) {
        return std::ranges::count(one.warnings, warning) > 0;
      };
      const bool everywhere = std::ranges::all_of(members, has_it);
      if (!everywhere) all.warnings.push_back(fmt::format("{}: {}", name, warning));
      if (everywhere && i == 0) all.warnings.push_back(warning);
    }
    const bool first_failure = all.status == Outcome::Status::ok && members[i].status != all.status;
    if (first_failure || members[i].status == Outcome::Status::mismatch) {
      all.status = members[i].status;
      all.reason = fmt::format("{}: {}", name, members[i].reason);
    }
  }
  return all;
}

}  // namespace hdcsim::sweep
