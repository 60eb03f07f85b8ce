#include "sim/tools/debug/source_map.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/parameter.hpp"

namespace hdcsim::debug {
namespace {

bool within(const Program& program, const Instruction& instruction, Line line) {
  std::optional<Line> at = instruction.origin;
  while (at && *at != line) at = program.origins[*at].caller;
  return at.has_value();
}

/// The one file of the program whose path ends so.
std::string find_file(const Program& program, const std::string& name) {
  std::set<std::string> found;
  std::vector<std::string> names;
  for (const Origin& origin : program.origins) {
    if (origin.file == name) return name;
    if (origin.file.ends_with("/" + name)) found.insert(origin.file);
    names.push_back(origin.file_name());
  }
  if (found.empty())
    throw InputError(
        fmt::format("the program has no code from '{}'{}", name, suggestion(name, names)));
  if (found.size() > 1)
    throw InputError(fmt::format("'{}' could be {} or {}", name, *found.begin(), *found.rbegin()));
  return *found.begin();
}

/// A line with no instruction stands for the next that has one.
Place line_place(const Program& program, const std::string& file, const std::string& number) {
  Parameter wanted{.key = "line", .least = 1};
  wanted.set_from_text(number, {});
  std::map<std::int64_t, std::set<Line>> by_number;
  for (const Instruction& instruction : program.code) {
    if (instruction.control == Control::loop_end) continue;  // it is never issued
    for (const Line line : lines_of(program, instruction)) {
      if (program.origins[line].file == file) by_number[program.origins[line].line].insert(line);
    }
  }
  const auto found = by_number.lower_bound(std::get<std::int64_t>(wanted.value));
  if (found == by_number.end())
    throw InputError(fmt::format("{} has no instruction at or after line {}", file, number));
  return {program.origins[*found->second.begin()].cited(), found->second};
}

Place label_place(const Program& program, const std::string& name) {
  Place place{name};
  std::vector<std::string> names;
  const auto consider = [&](const std::string& label, std::uint32_t index) {
    names.push_back(label);
    if (label != name) return;
    if (program.code[index].control == Control::loop_end)
      throw InputError(
          fmt::format("'{}' labels an endloop, which is never issued; break on a line", name));
    place.instructions.insert(index);
  };
  for (const Kernel& kernel : program.kernels) consider(kernel.name, kernel.first);
  for (const auto& [index, label] : program.labels) consider(label, index);
  if (place.instructions.empty())
    throw InputError(
        fmt::format("there is no label or kernel '{}'{}", name, suggestion(name, names)));
  return place;
}

}  // namespace

std::vector<Line> lines_of(const Program& program, const Instruction& instruction) {
  std::vector<Line> lines;
  for (std::optional<Line> at = instruction.origin; at; at = program.origins[*at].caller)
    lines.push_back(*at);
  return lines;
}

std::string line_text(const Program& program, Line line) {
  std::string text;
  for (std::optional<Line> at = line; at; at = program.origins[*at].caller)
    text += (text.empty() ? "" : "\n    from ") + program.origins[*at].cited();
  return text;
}

bool Move::enters(Line line) const {
  if (!within(program, to, line)) return false;
  if (from == nullptr || to.origin == line || !within(program, *from, line)) return true;
  // The line may be the whole body of a hardware loop.
  if (to.index > from->index || to.index == 0) return false;
  const Instruction& before = program.code[to.index - 1];
  return before.control == Control::loop && !within(program, before, line);
}

bool Move::stays_in(Line line) const { return within(program, to, line) && !enters(line); }

Line Move::outermost_entered() const {
  const std::vector<Line> lines = lines_of(program, to);
  return *std::find_if(lines.rbegin(), lines.rend(), [&](Line line) { return enters(line); });
}

Place find_place(const Program& program, const std::string& text) {
  if (const std::size_t colon = text.rfind(':'); colon != std::string::npos)
    return line_place(program, find_file(program, text.substr(0, colon)), text.substr(colon + 1));
  if (text.find_first_not_of("-0123456789") != std::string::npos) return label_place(program, text);
  const Line last = lines_of(program, program.code.back()).back();
  return line_place(program, program.origins[last].file, text);
}

}  // namespace hdcsim::debug
