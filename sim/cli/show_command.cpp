#include <algorithm>
#include <ostream>
#include <ranges>

#include <fmt/core.h>

#include "isa/instructions/table.hpp"
#include "models/kernel/declarations.hpp"
#include "sim/cli/common_options.hpp"
#include "sim/run/installation.hpp"
#include "sim/run/run.hpp"

namespace hdcsim {
namespace {

std::string buffer_line(const Node& buffer) {
  std::string line = fmt::format("  {:<16}", buffer.key);
  for (const Node& field : buffer.table()) {
    if (field.key != "type" && field.key != "shape" && field.key != "check") continue;
    line += fmt::format(" {} =", field.key);
    for (const Node& item : field.kind == Node::Kind::list ? field.children : std::vector{field})
      line += fmt::format(" {},", constant_text(item.constant()));
  }
  return line.substr(0, line.find_last_not_of(", ") + 1) + "\n";
}

/// What a host adds to a workload. Only a shipped one is loaded for this, as its inputs are small.
std::string host_text(const Workload& workload) {
  const Node& root = workload.document.root;
  const Node* host = root.find("host");
  if (host == nullptr) return "";
  if (workload.folder != workloads_folder() / host->text())
    return fmt::format("\n`hdcsim show {}` lists what its host works with.\n", host->text());
  const auto declared = [&](std::string_view table, std::string_view name) {
    return root.find(table) != nullptr && root.at(table).find(name) != nullptr;
  };
  const Job job = Job::prepare(workload, library_folder(), {fit_to({})});
  std::string added;
  for (const JobBuffer& buffer : job.buffers | std::views::take(job.own_buffers())) {
    if (declared("buffers", buffer.name)) continue;
    added += fmt::format("  {:<16} buffer of {}, {} by default\n", buffer.name,
                         name_of(buffer.array.type()), to_string(buffer.array.shape()));
  }
  for (const auto& [name, value] : job.constants) {
    if (name == "seed" || name.find('.') != std::string::npos || declared("parameters", name) ||
        declared("constants", name))
      continue;
    added += fmt::format("  {:<16} constant, {} by default\n", name, constant_text(value));
  }
  return fmt::format(
      "{}{}\nTo use its reference kernel, give your workload `host = \"{}\"` and these parameters "
      "and buffers,\nor start with `hdcsim new DIR --from {}`.\n",
      added.empty() ? "" : "\nIts host adds\n", added, host->text(), workload.name);
}

std::string workload_text(const Workload& workload) {
  std::string text = fmt::format("{}: {}\nIn {}\n\nParameters\n", workload.name,
                                 workload.description, workload.document.root.where.file);
  for (const Parameter& p : workload.parameters) {
    text += fmt::format("  {:<28} {}{}\n", p.key + "=" + p.text(), p.range(),
                        p.unit.empty() ? "" : " (" + p.unit + ")");
    if (!p.description.empty()) text += fmt::format("      {}\n", p.description);
  }
  if (const Node* buffers = workload.document.root.find("buffers")) {
    text += "\nBuffers\n";
    for (const Node& buffer : buffers->table()) text += buffer_line(buffer);
  }
  if (const Node* reference = workload.document.root.find("reference"))
    text += fmt::format("\nChecking it runs the native code in {}.\n", reference->text());
  return text + host_text(workload);
}

/// A user's file is an architecture unless it has a program.
bool is_architecture(const std::string& name) {
  std::vector<std::string> names = preset_names(presets_folder());
  if (std::ranges::find(names, name) != names.end()) return true;
  const std::vector<std::string> workloads = workload_names(workloads_folder());
  if (std::ranges::find(workloads, name) != workloads.end() || std::filesystem::is_directory(name))
    return false;
  if (std::filesystem::exists(name))
    return read_document(name, kWorkloadFormat).root.find("program") == nullptr;
  names.insert(names.end(), workloads.begin(), workloads.end());
  names.insert(names.end(), {"instructions", "parameters"});
  throw InputError(fmt::format("'{}' is not a shipped workload, a shipped architecture or a file{}",
                               name, suggestion(name, names)));
}

Status show(const Invocation& call) {
  const std::string& name = call.operands[0];
  const bool reference = name == "instructions" || name == "parameters";
  const bool architecture = !reference && is_architecture(name);
  if (call.has("set") && !architecture) throw InputError("--set is for showing an architecture");
  if (reference) {
    call.out << (name == "instructions" ? instruction_reference() : parameter_reference());
  } else if (architecture) {
    call.out << load_architecture(name, call.all("set")).to_toml();
  } else {
    call.out << workload_text(Workload::load(name, workloads_folder()));
  }
  return Status::done;
}

}  // namespace

Command show_command() {
  return {"WORKLOAD|ARCHITECTURE|instructions|parameters",
          "Show a workload's parameters, a whole architecture as a file, or a reference page",
          {set_option()},
          show};
}

}  // namespace hdcsim
