#include "workloads/job/workload.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

namespace hdcsim {
namespace {

namespace fs = std::filesystem;
using Kind = Parameter::Kind;

constexpr std::string_view kFileName = "workload.toml";

fs::path locate(const std::string& name, const fs::path& shipped) {
  const std::vector<std::string> names = workload_names(shipped);
  if (std::ranges::find(names, name) != names.end()) return shipped / name / kFileName;
  std::error_code ignored;
  if (fs::is_directory(name, ignored)) return fs::path(name) / kFileName;
  if (name.ends_with(".s"))
    throw InputError({name}, "this is assembly; run the workload file that names it");
  if (fs::exists(name, ignored)) return name;
  throw InputError(fmt::format("'{}' is neither a shipped workload nor a file{}", name,
                               suggestion(name, names)));
}

Kind kind_of(const Node& value) {
  if (value.kind == Node::Kind::boolean) return Kind::boolean;
  if (std::holds_alternative<std::string>(value.constant())) return Kind::text;
  return std::holds_alternative<double>(value.value) ? Kind::real : Kind::integer;
}

double bound(const Node* node, double fallback) {
  if (node == nullptr) return fallback;
  Parameter number{.key = node->key, .kind = Kind::real};
  number.set_from_file(*node);
  return std::get<double>(number.value);
}

Parameter read_parameter(const Node& node, const fs::path& folder) {
  require_identifier(node);
  if (node.kind != Node::Kind::table)
    return {.key = node.key, .kind = kind_of(node), .value = node.value};
  node.allow_only({"default", "path", "min", "max", "choices", "unit", "description"});
  Parameter parameter{.key = node.key,
                      .unit = node.text_or("unit", ""),
                      .description = node.text_or("description", "")};
  if (const Node* path = node.find("path")) {
    if (node.find("default") != nullptr)
      path->refuse("'path' is the default; give only one of them");
    parameter.kind = Kind::path;
    parameter.value = path->text().empty() ? "" : (folder / path->text()).string();
    return parameter;
  }
  parameter.kind = kind_of(node.at("default"));
  parameter.least = bound(node.find("min"), parameter.least);
  parameter.most = bound(node.find("max"), parameter.most);
  if (const Node* choices = node.find("choices")) {
    if (parameter.kind != Kind::text) choices->refuse("only a text parameter has choices");
    for (const Node& choice : choices->list()) parameter.choices.push_back(choice.text());
  }
  parameter.set_from_file(node.at("default"));
  return parameter;
}

}  // namespace

void require_identifier(const Node& node) {
  const auto allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (node.key.empty() || std::isdigit(static_cast<unsigned char>(node.key[0])) != 0 ||
      !std::ranges::all_of(node.key, allowed)) {
    node.refuse(fmt::format("'{}' is not a name: use letters, digits and '_'", node.key));
  }
}

std::vector<std::string> workload_names(const fs::path& shipped) {
  std::vector<std::string> names;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(shipped, ignored)) {
    if (fs::exists(entry.path() / kFileName, ignored))
      names.push_back(entry.path().filename().string());
  }
  std::ranges::sort(names);
  return names;
}

Workload Workload::load(const std::string& name_or_path, const fs::path& shipped) {
  const fs::path path = locate(name_or_path, shipped);
  Workload workload{.folder = path.parent_path(), .document = read_document(path, kWorkloadFormat)};
  const Node& root = workload.document.root;
  root.allow_only({"format", "description", "program", "host", "reference", "max_cycles",
                   "parameters", "constants", "buffers", "launches", "metrics"});
  workload.name = (path.filename() == kFileName
                       ? fs::weakly_canonical(fs::absolute(path)).parent_path().filename()
                       : path.stem())
                      .string();
  workload.description = root.text_or("description", "");
  if (const Node* parameters = root.find("parameters")) {
    for (const Node& node : parameters->table())
      workload.parameters.push_back(read_parameter(node, workload.folder));
  }
  if (std::ranges::find(workload.parameters, "seed", &Parameter::key) ==
      workload.parameters.end()) {
    workload.parameters.push_back({.key = "seed",
                                   .value = std::int64_t{1},
                                   .description = "Chooses the random inputs and vectors."});
  }
  return workload;
}

void Workload::set(const Assignment& assignment) {
  find_parameter(parameters, assignment.key, assignment.where())
      .set_from_text(assignment.value, assignment.where());
  given.insert(assignment.key);
}

}  // namespace hdcsim
