#include "isa/assembler/assembler.hpp"
#include "isa/assembler/expression.hpp"
#include "sim/cli/common_options.hpp"
#include "sim/run/installation.hpp"
#include "sim/run/run.hpp"

namespace hdcsim {
namespace {

/// A number if it reads as one, and otherwise text.
Constant constant_from(const Assignment& setting) {
  try {
    return evaluate(setting.value, {}, {});
  } catch (const InputError&) {
    return setting.value;
  }
}

}  // namespace

Program load_program(const Invocation& call) {
  const std::filesystem::path path = call.operands[0];
  const bool named = is_shipped_workload(call.operands[0]);
  const bool missing = !path.has_extension() && !std::filesystem::exists(path);
  if (named || missing || path.extension() == ".toml" || std::filesystem::is_directory(path)) {
    return load_job(path.string(), call.all("param")).program;
  }
  AssemblyOptions options{.include_folders = {library_folder()}};
  for (const std::string& text : call.all("param")) {
    const Assignment setting = Assignment::parse("-p", text);
    options.constants[setting.key] = constant_from(setting);
  }
  return assemble_file(path, options).program;
}

}  // namespace hdcsim
