#include "models/physical/technology.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "base/file.hpp"
#include "models/kernel/architecture.hpp"
#include "models/physical/operand_classes.hpp"

namespace hdcsim {
namespace {

namespace fs = std::filesystem;

/// Each starts as NaN, so that one which no file gives is noticed.
std::vector<Parameter> declared_figures() {
  std::vector<Parameter> figures;
  const auto declare = [&](const std::string& key, double least = 0, double most = 1e12) {
    figures.push_back(real_parameter(key, std::nan(""), least, most, "", ""));
  };
  for (const char* key :
       {"energy.instruction", "energy.lane", "energy.add", "energy.register", "energy.dram.hbm",
        "energy.dram.lpddr", "energy.dram.ddr", "leakage.mw_per_mm2", "area.issue_slot",
        "area.register_bit", "area.sram_bit", "area.sram_bank", "area.switch_bit", "area.add",
        "area.lane.integer", "area.lane.float", "area.lane.special", "area.dram_pin"}) {
    declare(key);
  }
  // Other sizes follow from the ratio of these two, so neither may be zero.
  declare("energy.sram_8kb", 1e-6, 1e6);
  declare("energy.sram_1mb", 1e-6, 1e6);
  declare("area.shared_datapath", 0, 1);
  for (const std::string_view operands : kOperandClasses) {
    declare(fmt::format("energy.mac.{}", operands));
    declare(fmt::format("area.mac.{}", operands));
  }
  return figures;
}

/// A shipped table's name wins over a file of that name, which `./name` still reaches.
fs::path locate(const std::string& name, const fs::path& beside, const fs::path& folder,
                const Location& where) {
  const std::vector<std::string> names = preset_names(folder);
  if (std::ranges::find(names, name) != names.end()) return folder / (name + ".toml");
  std::error_code ignored;
  if (!name.empty() && fs::exists(beside / name, ignored)) return beside / name;
  throw InputError(where, fmt::format("'{}' is neither a shipped technology nor a file{}", name,
                                      suggestion(name, names)));
}

void read_figures(const Node& node, const std::string& key, Technology& technology) {
  if (node.kind != Node::Kind::table)
    return find_parameter(technology.figures, key, node.where).set_from_file(node);
  for (const Node& child : node.children) read_figures(child, key + "." + child.key, technology);
}

void read_table(const fs::path& path, const fs::path& folder, int depth, Technology& technology) {
  constexpr int kMaxDepth = 32;
  const Node root = read_document(path, kTechnologyFormat).root;
  if (const Node* base = root.find("extends")) {
    if (depth == kMaxDepth)
      base->refuse(fmt::format("these files extend each other in a circle, or more than {} deep",
                               kMaxDepth));
    read_table(locate(base->text(), path.parent_path(), folder, base->where), folder, depth + 1,
               technology);
  }
  technology.description = root.text_or("description", "");
  for (const Node& node : root.children) {
    if (node.key != "format" && node.key != "extends" && node.key != "description")
      read_figures(node, node.key, technology);
  }
}

}  // namespace

double Technology::figure(std::string_view key) const {
  const auto found = std::ranges::find(figures, key, &Parameter::key);
  if (found == figures.end()) throw std::logic_error(fmt::format("undeclared figure '{}'", key));
  return std::get<double>(found->value);
}

std::string Technology::hash() const {
  std::string text;
  for (const Parameter& entry : figures) text += entry.key + "=" + entry.text() + "\n";
  return content_hash(text);
}

Technology load_technology(const std::string& name_or_path, const fs::path& folder) {
  const fs::path path = locate(name_or_path, {}, folder, {});
  Technology technology{.name = path.stem().string(), .figures = declared_figures()};
  read_table(path, folder, 0, technology);
  for (const Parameter& entry : technology.figures) {
    if (std::isnan(std::get<double>(entry.value))) {
      throw InputError({path.string()},
                       fmt::format("'{}' is missing; give it, or start from a shipped table with "
                                   "extends = \"45nm\"",
                                   entry.key));
    }
  }
  return technology;
}

}  // namespace hdcsim
