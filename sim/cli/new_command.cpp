#include <algorithm>
#include <cstring>
#include <ostream>

#include <fmt/core.h>

#include "base/file.hpp"
#include "base/processes.hpp"
#include "reference_header.hpp"
#include "sim/cli/command.hpp"
#include "sim/run/installation.hpp"
#include "workloads/job/reference_library.hpp"
#include "workloads/job/workload.hpp"

namespace hdcsim {
namespace {

namespace fs = std::filesystem;
using Files = std::map<fs::path, std::string>;

/// The smallest of the shipped HDC workloads.
constexpr const char* kHostExample = "dollar-of-mexico";
constexpr const char* kLibrary = "reference.so";

/// A checkout also has a workload's C++ beside it, which is part of hdcsim and no use in a copy.
Files files_in(const fs::path& folder) {
  Files files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const fs::path& path = entry.path();
    if (path.extension() != ".cpp" && path.extension() != ".hpp")
      files[path.filename()] = read_bytes(path);
  }
  return files;
}

Files shipped_files(const std::string& name) {
  const std::vector<std::string> names = workload_names(workloads_folder());
  if (std::ranges::find(names, name) == names.end())
    throw InputError(
        {"--from"}, fmt::format("'{}' is not a shipped workload{}", name, suggestion(name, names)));
  return files_in(workloads_folder() / name);
}

Files chosen_files(const Invocation& call) {
  Parameter check = choice_parameter("--check", {"file", "native", "host"}, "");
  check.set_from_text(call.text("check", call.has("from") ? "host" : "file"), {});
  if (check.text() == "host" && call.has("tensor"))
    throw InputError(
        "a copy keeps its workload's program, so --tensor needs --check file or native");
  if (check.text() == "host") return shipped_files(call.text("from", kHostExample));
  if (call.has("from"))
    throw InputError(fmt::format(
        "--from keeps that workload's check, so it cannot go with --check {}", check.text()));
  const fs::path templates = workloads_folder().parent_path() / "templates";
  Files files = files_in(templates / check.text());
  files.merge(files_in(templates / "common"));
  if (check.text() == "native") files["reference.h"] = kReferenceHeader;
  files.erase(call.has("tensor") ? "kernel.s" : "program.tensor");
  if (call.has("tensor")) {  // which makes its own launches
    std::string& text = files.at("workload.toml");
    text.erase(text.find("\n[[launches]]"));
    text.replace(text.find("kernel.s"), std::strlen("kernel.s"), "program.tensor");
  }
  return files;
}

void require_absent(const fs::path& path) {
  if (fs::exists(fs::symlink_status(path)))
    throw InputError({path.string()}, "this already exists, so nothing was written");
}

/// The folder as an operand that is neither an option nor a shipped workload.
std::string operand_for(const std::string& folder) {
  const bool ambiguous = folder.starts_with('-') || is_shipped_workload(folder);
  return shell_line({ambiguous ? "./" + folder : folder});
}

Status make_workload(const Invocation& call) {
  const fs::path folder = call.operands[0];
  if (folder.empty()) throw InputError("expected DIR");
  const Files files = chosen_files(call);
  const bool native = files.contains("reference.c");
  if (!fs::is_directory(folder)) require_absent(folder);
  for (const auto& [name, bytes] : files) require_absent(folder / name);
  if (native) require_absent(folder / kLibrary);

  fs::create_directories(folder);
  for (const auto& [name, bytes] : files) {
    write_file(folder / name, bytes);
    call.out << "Wrote " << (folder / name).string() << "\n";
  }
  if (native) {
    const std::vector<std::string> command = build_command(folder / kLibrary);
    const Answer compiler = run_program(command);
    call.err << compiler.text;
    call.out << (compiler.succeeded
                     ? "\nBuilt the reference. After a change to reference.c, build it again:\n  "
                     : "\nThe reference could not be built. With a C compiler installed, run:\n  ")
             << shell_line(command) << "\n";
  }
  call.out << fmt::format("\nRun it, or step through it:\n  hdcsim run {0}\n  hdcsim debug {0}\n",
                          operand_for(folder.string()));
  return Status::done;
}

}  // namespace

Command new_command() {
  return {
      "DIR",
      "Make a working workload to edit",
      {{"check", "KIND",
        "file (expected values; the default), native (your own C) or host (a shipped reference)"},
       {"tensor", "", "write a tensor program in place of assembly"},
       {"from", "WORKLOAD", "start from a copy of a shipped workload, with its reference kernel"}},
      make_workload};
}

}  // namespace hdcsim
