#include <ostream>

#include <fmt/core.h>

#include "isa/assembler/assembler.hpp"
#include "sim/cli/common_options.hpp"

namespace hdcsim {
namespace {

Status assemble(const Invocation& call) {
  call.claim_output("output");
  const Program program = load_program(call);
  if (call.has("output")) call.write("output", disassemble(program, Listing::flat));
  if (call.text("output") == "-") return Status::done;
  for (const Kernel& kernel : program.kernels) {
    call.out << fmt::format("{}: {} instructions, {} bytes of shared memory", kernel.name,
                            kernel.end - kernel.first, kernel.shared_bytes);
    for (std::size_t file = 0; file < kRegisterFiles.size(); ++file) {
      if (kernel.registers[file] > 0)
        call.out << fmt::format(", {} {}", kernel.registers[file], kRegisterFiles[file].name);
    }
    call.out << "\n";
  }
  return Status::done;
}

}  // namespace

Command asm_command() {
  return {"FILE|WORKLOAD",
          "Assemble a program and list its kernels' sizes and registers",
          {param_option(), output_option()},
          assemble};
}

}  // namespace hdcsim
