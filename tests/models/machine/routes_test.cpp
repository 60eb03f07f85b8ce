#include "isa/execution/executor.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/programs.hpp"

namespace hdcsim::test {
namespace {

/// Runs a `nop` as an instruction of that class, and returns what the machine throws.
std::string refusal_of(std::string_view timing) {
  Program program = program_of("nop");
  program.code[0].timing = timing_named(timing);
  const std::vector<Buffer> none;
  Executor executor(program, {.kernel = program.kernels[0].name}, none);
  try {
    Machine(architecture_of({})).run(executor);
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

}  // namespace

TEST_CASE("an instruction that no unit takes is an error", "[machine]") {
  CHECK(refusal_of("scalar").empty());
  CHECK(refusal_of("unheard_of") ==
        "'default' cannot run this: no unit takes instructions of the class 'unheard_of'\n"
        "  test.s:1: nop");
}

}  // namespace hdcsim::test
