#include "sim/tools/sweep/axis.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "base/file.hpp"
#include "workloads/data/csv_scanner.hpp"
#include "workloads/job/seeded_random.hpp"

namespace hdcsim::sweep {
namespace {

using Kind = Parameter::Kind;

/// Splits at commas, but for those written `\,`.
std::vector<std::string> split_values(std::string_view text) {
  std::vector<std::string> items(1);
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == ',') {
      items.emplace_back();
      continue;
    }
    if (text.substr(i).starts_with("\\,")) ++i;
    items.back() += text[i];
  }
  return items;
}

Constant read_value(const Parameter& declared, std::string text, const Location& where) {
  if (declared.kind != Kind::text && declared.kind != Kind::path) {
    text.erase(0, text.find_first_not_of(' '));
    text.erase(text.find_last_not_of(' ') + 1);
  }
  Parameter unbounded{.key = declared.key, .kind = declared.kind, .choices = declared.choices};
  unbounded.set_from_text(text, where);
  return declared.kind == Kind::boolean ? Constant(unbounded.text()) : unbounded.value;
}

/// FIRST..LAST, FIRST..LAST+STEP or FIRST..LASTxFACTOR.
void add_range(const Parameter& declared, const std::string& text, const Location& where,
               std::vector<Constant>& values) {
  const auto integer = [&](const std::string& part) {
    return std::get<std::int64_t>(read_value(declared, part, where));
  };
  const std::size_t dots = text.find("..");
  const std::string rest = text.substr(dots + 2);
  const std::size_t sign = rest.find_first_of("+x");
  const bool stepped = sign != std::string::npos;
  const bool multiplies = stepped && rest[sign] == 'x';
  const std::int64_t first = integer(text.substr(0, dots));
  const std::int64_t last = integer(rest.substr(0, sign));
  const std::int64_t step = stepped ? integer(rest.substr(sign + 1)) : 1;
  if (last < first || (multiplies ? first < 1 || step < 2 : step < 1))
    throw InputError(where, fmt::format("the range '{}' does not rise to its end", text));
  for (std::int64_t value = first; value <= last;) {
    if (values.size() == kMaxPoints)
      throw InputError(where, fmt::format("a key has at most {} values", kMaxPoints));
    values.emplace_back(value);
    if (multiplies ? __builtin_mul_overflow(value, step, &value)
                   : __builtin_add_overflow(value, step, &value)) {
      break;
    }
  }
}

/// Sets the axis's target and key, and returns the parameter that they name.
Parameter resolve(Axis& axis, std::vector<Parameter> architecture, std::vector<Parameter> workload,
                  const Location& where) {
  const auto choose = [&](Axis::Target target, const std::string& key) {
    axis.target = target;
    axis.key = key;
    return find_parameter(target == Axis::Target::workload ? workload : architecture, key, where);
  };
  const std::string& name = axis.column;
  const std::string unprefixed = name.substr(name.find('.') + 1);
  if (name == "arch") {
    axis.target = Axis::Target::base_architecture;
    return {.key = name, .kind = Kind::text};
  }
  if (name.starts_with("arch.")) return choose(Axis::Target::architecture, unprefixed);
  if (name.starts_with("workload.")) return choose(Axis::Target::workload, unprefixed);

  std::vector<Parameter> both = architecture;
  both.insert(both.end(), workload.begin(), workload.end());
  find_parameter(both, name, where);
  // Architectures had no such keys at first, so they stay a workload's if it has them.
  const bool yields = name == "technology" || name == "voltage";
  if (std::ranges::count(both, name, &Parameter::key) > 1 && !yields) {
    throw InputError(where, fmt::format("both the architecture and the workload have '{0}'; write "
                                        "arch.{0} or workload.{0}",
                                        name));
  }
  const bool of_workload = std::ranges::count(workload, name, &Parameter::key) > 0;
  return choose(of_workload ? Axis::Target::workload : Axis::Target::architecture, name);
}

}  // namespace

Axis Axis::parse(const std::string& text, const std::vector<Parameter>& architecture,
                 const std::vector<Parameter>& workload) {
  const Assignment given = Assignment::parse("--vary", text);
  const Location where = given.where();
  Axis axis{.column = given.key};
  const Parameter declared = resolve(axis, architecture, workload, where);
  if (given.value.empty()) throw InputError(where, "expected values with commas between them");
  for (const std::string& item : split_values(given.value)) {
    if (declared.kind == Kind::integer && item.find("..") != std::string::npos) {
      add_range(declared, item, where, axis.values);
    } else {
      axis.values.push_back(read_value(declared, item, where));
    }
  }
  std::set<Constant> seen;
  for (const Constant& value : axis.values) {
    if (!seen.insert(value).second)
      throw InputError(where, fmt::format("the value '{}' is given twice", constant_text(value)));
  }
  return axis;
}

std::vector<Point> read_points(const std::string& file, const std::vector<Parameter>& architecture,
                               const std::vector<Parameter>& workload, std::vector<Axis>& axes) {
  const std::string text = read_text(file);
  CsvRow row;
  char delimiter = ',';
  for (const char other : {';', '\t'}) {
    if (CsvScanner(text, other).next(row) && row.width() > 1) delimiter = other;
  }
  CsvScanner scanner(text, delimiter);
  scanner.next(row);
  std::vector<Parameter> declared;
  for (std::size_t i = 0; i < row.width(); ++i) {
    Axis& axis = axes.emplace_back(Axis{.column = cell_text(row.cells[i])});
    declared.push_back(resolve(axis, architecture, workload, {file, row.line}));
  }
  std::vector<Point> points;
  std::set<Point> seen;
  std::vector<std::map<Constant, std::size_t>> positions(axes.size());
  while (scanner.next(row)) {
    const Location where{file, row.line};
    if (row.open_quote || row.cells.size() < axes.size() || row.width() > axes.size())
      throw InputError(where, fmt::format("expected {} values, as in the header", axes.size()));
    Point& point = points.emplace_back();
    for (std::size_t i = 0; i < axes.size(); ++i) {
      const Constant value = read_value(declared[i], cell_text(row.cells[i]), where);
      const auto [position, added] = positions[i].try_emplace(value, axes[i].values.size());
      if (added) axes[i].values.push_back(value);
      point.push_back(position->second);
    }
    if (!seen.insert(point).second) throw InputError(where, "this point is listed twice");
    if (points.size() > kMaxPoints)
      throw InputError(where, fmt::format("a sweep has at most {} points", kMaxPoints));
  }
  if (points.empty()) throw InputError({file}, "expected a line of keys, and then a point a line");
  return points;
}

std::vector<Point> choose_points(const std::vector<Axis>& axes, std::optional<std::uint64_t> sample,
                                 std::int64_t seed) {
  double grid = 1;
  for (const Axis& axis : axes) grid *= static_cast<double>(axis.values.size());
  const double count = sample ? std::min(grid, static_cast<double>(*sample)) : grid;
  if (count == 0) throw InputError("--sample must be at least 1");
  if (count > kMaxPoints) {
    throw InputError(fmt::format("this sweep has {:.0f} points; --sample chooses up to {} of them",
                                 count, kMaxPoints));
  }
  if (count < grid) {
    SeededRandom random(seed, "sweep");
    std::set<Point> chosen;
    while (chosen.size() < *sample) {
      Point point;
      for (const Axis& axis : axes) point.push_back(random.below(axis.values.size()));
      chosen.insert(point);
    }
    return {chosen.begin(), chosen.end()};
  }
  std::vector<Point> points(static_cast<std::size_t>(count), Point(axes.size()));
  for (std::size_t row = 0; row < points.size(); ++row) {
    for (std::size_t rest = row, axis = axes.size(); axis-- > 0; rest /= axes[axis].values.size())
      points[row][axis] = rest % axes[axis].values.size();
  }
  return points;
}

}  // namespace hdcsim::sweep
