#include "isa/assembler/assembler.hpp"
#include "sim/cli/common_options.hpp"

namespace hdcsim {
namespace {

Status print_listing(const Invocation& call) {
  call.claim_output("output");
  call.write("output", disassemble(load_program(call)));
  return Status::done;
}

}  // namespace

Command disasm_command() {
  return {"FILE|WORKLOAD",
          "Print a program's instructions, as text that assembles again",
          {param_option(), output_option()},
          print_listing};
}

}  // namespace hdcsim
