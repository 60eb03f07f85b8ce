// An input is a program. It is assembled, listed, assembled again, and run for a moment.
#include <utility>

#include "base/encoding.hpp"
#include "isa/assembler/assembler.hpp"
#include "isa/execution/executor.hpp"
#include "isa/execution/untimed.hpp"
#include "isa/instructions/table.hpp"
#include "isa/operand_syntax.hpp"
#include "tests/fuzz/targets.hpp"

namespace hdcsim::fuzz {
namespace {

/// Only a string with a '/' can name a file outside the scratch folder and the library.
bool may_include_from_elsewhere(const std::string& text) {
  bool after_quote = false;
  for (const char c : text) {
    after_quote = c != '\n' && (after_quote || c == '"' || c == '\'');
    if (after_quote && c == '/') return true;
  }
  return false;
}

Program program_of(const std::string& text) {
  return assemble_text(text, scratch("input.s").string(),
                       {.buffers = {"data"},
                        .include_folders = {source_path("workloads/library")},
                        .may_include = !may_include_from_elsewhere(text)})
      .program;
}

void require_round_trip(const Program& program) {
  const std::string listing = disassemble(program, Listing::flat);
  try {
    require(
        disassemble(
            assemble_text(listing, "listing.s", {.may_include = false, .is_listing = true}).program,
            Listing::flat) == listing,
        "a listing assembles to the same program");
  } catch (const InputError& error) {
    require(false, error.what());
  }
}

void run_briefly(const Program& program, const Kernel& kernel) {
  if (kernel.shared_bytes > 1 << 20) return;
  std::vector<std::byte> data(1 << 15);
  std::vector<Buffer> buffers;
  buffers.reserve(program.buffers.size());
  for (const std::string& name : program.buffers) buffers.push_back({name, data});
  Executor executor(program, {"fuzz", kernel.name, 1, 1, 2}, buffers);
  try {
    UntimedRunner(100).run(executor);
  } catch (const ProgramFault& fault) {
    require(fault.what()[0] != '\0', "a fault has a message");
  }
}

void read(std::string_view input) {
  const Program program = program_of(decode_text(std::string(input), "input.s"));
  require_round_trip(program);
  for (const Kernel& kernel : program.kernels) run_briefly(program, kernel);
}

/// Defines the names that a shipped program has from its workload file.
std::string standing_alone(std::string text) {
  constexpr std::string_view kUnknown = "unknown name '";
  for (int names = 0; names < 40; ++names) {
    try {
      program_of(text);
      break;
    } catch (const InputError& error) {
      const std::string message = error.what();
      if (message.find(kUnknown) == std::string::npos) break;
      const std::string name = message.substr(message.find(kUnknown) + kUnknown.size());
      text.insert(0, ".const " + name.substr(0, name.find('\'')) +
                         (name.starts_with("type") ? " = 'f32'\n" : " = 16\n"));
    }
  }
  return text;
}

std::string use_of(const Operation& operation) {
  using Form = OperandSyntax::Form;
  std::string line(operation.mnemonic);
  for (const TypeSet types : {operation.semantics.types, operation.semantics.source_types}) {
    std::size_t type = 0;
    while (!types.empty() && !types.contains(static_cast<Type>(type))) ++type;
    if (!types.empty()) line.append(".").append(kTypeNames[type]);
  }
  const char* separator = " ";
  for (const OperandSyntax& syntax : signature_of(operation).operands) {
    std::string operand = Register{syntax.file, 1}.name();
    if (syntax.form == Form::address) operand = "[r1 + data]+=4";
    if (syntax.form == Form::label) operand = "top";
    if (syntax.form == Form::integer) operand = "4";
    line += std::exchange(separator, ", ") + operand;
  }
  return "top: tenable\ntshape 4, 4, 4\nvlen 8\nhdim 100\n" + line + "\n";
}

Inputs seeds() {
  Inputs all;
  for (const char* folder : {"workloads/shipped", "sim/validation", "tests/traces"}) {
    for (const std::string& text : source_files(folder, ".s")) all.push_back(standing_alone(text));
  }
  for (const Family& family : instruction_table()) {
    for (const Operation& operation : family.operations) all.push_back(use_of(operation));
  }
  all.push_back(
      disassemble(program_of("mov.f32 r1, sqrt(2) > 1 ? 0x10 % 3 : -1e3"), Listing::flat));
  return all;
}

}  // namespace

Target assembly() { return {read, seeds}; }

}  // namespace hdcsim::fuzz
