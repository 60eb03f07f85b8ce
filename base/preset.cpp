#include "base/preset.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace hdcsim {
namespace {

namespace fs = std::filesystem;

/// A preset's name wins over a file of that name, which `./name` still reaches.
fs::path locate_preset(const std::string& name, const PresetKind& kind, const fs::path& beside,
                       const Location& where) {
  const std::vector<std::string> names = preset_names(kind.folder);
  if (std::ranges::find(names, name) != names.end()) return kind.folder / (name + ".toml");
  std::error_code ignored;
  if (!name.empty() && fs::exists(beside / name, ignored)) return beside / name;
  throw InputError(where, fmt::format("'{}' is neither a shipped {} nor a file{}", name, kind.noun,
                                      suggestion(name, names)));
}

void read_settings(const Node& node, const std::string& key, const fs::path& beside,
                   std::vector<Parameter>& parameters) {
  if (node.kind == Node::Kind::table) {
    for (const Node& child : node.children)
      read_settings(child, key + "." + child.key, beside, parameters);
    return;
  }
  Parameter& parameter = find_parameter(parameters, key, node.where);
  parameter.set_from_file(node);
  if (parameter.kind != Parameter::Kind::path) return;
  // Anything but a bare name is a file, which is found from the one that names it.
  const fs::path named = parameter.text();
  if (named != named.stem()) parameter.value = fs::absolute(beside / named).string();
}

Preset read_extended(const fs::path& path, const PresetKind& kind,
                     std::vector<Parameter>& parameters, int depth) {
  constexpr int kMaxExtends = 32;
  const Node root = read_document(path, kind.format).root;
  if (root.children.empty()) root.refuse("this file is empty");
  if (const Node* base = root.find("extends")) {
    if (depth == kMaxExtends)
      base->refuse(fmt::format("these files extend each other in a circle, or more than {} deep",
                               kMaxExtends));
    read_extended(locate_preset(base->text(), kind, path.parent_path(), base->where), kind,
                  parameters, depth + 1);
  }
  for (const Node& node : root.children) {
    if (node.key != "format" && node.key != "extends" && node.key != "description")
      read_settings(node, node.key, path.parent_path(), parameters);
  }
  return {path, root.text_or("description", "")};
}

}  // namespace

Preset read_preset(const std::string& name_or_path, const PresetKind& kind,
                   std::vector<Parameter>& parameters, const Location& named_at) {
  return read_extended(locate_preset(name_or_path, kind, {}, named_at), kind, parameters, 0);
}

std::vector<std::string> preset_names(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.path().extension() == ".toml") names.push_back(entry.path().stem().string());
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace hdcsim
