#include "models/kernel/architecture.hpp"

#include <fmt/core.h>

#include "models/kernel/declarations.hpp"

namespace hdcsim {
namespace {

std::string toml_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    const bool plain = static_cast<unsigned char>(c) >= ' ' && c != '"' && c != '\\' && c != '\x7F';
    quoted += plain ? std::string(1, c) : fmt::format("\\u{:04X}", static_cast<int>(c));
  }
  return quoted + '"';
}

}  // namespace

Architecture::Architecture() {
  for (const Declarations& block : all_declarations()) {
    for (const Parameter& parameter : block.parameters) {
      index_.emplace(parameter.key, parameters_.size());
      parameters_.push_back(parameter);
    }
  }
  was_read_.resize(parameters_.size());
}

Architecture Architecture::load(const std::string& name_or_path,
                                const std::filesystem::path& presets) {
  Architecture architecture;
  const Preset preset = read_preset(name_or_path, {"architecture", kArchitectureFormat, presets},
                                    architecture.parameters_);
  architecture.name = preset.path.stem().string();
  architecture.description = preset.description;
  return architecture;
}

void Architecture::set(const Assignment& assignment) {
  // A file's voltage is for the file's technology.
  if (assignment.key == "technology" && assignment.value != parameter("technology").text() &&
      parameter("voltage").origin.line > 0)
    set({"voltage", "0", assignment.option});
  find_parameter(parameters_, assignment.key, assignment.where())
      .set_from_text(assignment.value, assignment.where());
}

void Architecture::validate() const {
  // What a check looks at must not count as read by a block.
  const Architecture copy = *this;  // NOLINT(performance-unnecessary-copy-initialization)
  for (const Declarations& block : all_declarations()) {
    if (block.check != nullptr) block.check(copy);
  }
}

void Architecture::require_at_most(std::uint64_t most, std::string_view what,
                                   std::uint64_t count) const {
  if (count > most)
    throw InputError({name}, fmt::format("{} is {}; the most is {}", what, count, most));
}

const Parameter& Architecture::parameter(std::string_view key) const {
  const auto found = index_.find(key);
  if (found == index_.end()) throw std::logic_error(fmt::format("undeclared parameter '{}'", key));
  was_read_[found->second] = true;
  return parameters_[found->second];
}

Location Architecture::origin(std::string_view key) const {
  const Location& where = parameter(key).origin;
  return where.file.empty() ? Location{name} : where;
}

std::uint64_t Architecture::integer(std::string_view key) const {
  return std::get<std::int64_t>(parameter(key).value);
}
double Architecture::real(std::string_view key) const {
  return std::get<double>(parameter(key).value);
}
const std::string& Architecture::choice(std::string_view key) const {
  return std::get<std::string>(parameter(key).value);
}

std::vector<std::string> Architecture::unread() const {
  std::vector<std::string> keys;
  for (std::size_t i = 0; i < parameters_.size(); ++i) {
    if (!was_read_[i]) keys.push_back(parameters_[i].key);
  }
  return keys;
}

std::string Architecture::to_toml() const {
  std::string text =
      fmt::format("format = {}\ndescription = {}\n", kArchitectureFormat, toml_string(description));
  for (const Declarations& block : all_declarations()) {
    text += fmt::format("\n# {}\n", block.title);
    for (const Parameter& declared : block.parameters) {
      const Parameter& p = parameters_[index_.at(declared.key)];
      const std::string line =
          p.key + " = " +
          (std::holds_alternative<std::string>(p.value) ? toml_string(p.text()) : p.text());
      text += p.unit.empty() ? line + "\n" : fmt::format("{:<43} # {}\n", line, p.unit);
    }
  }
  return text;
}

}  // namespace hdcsim
