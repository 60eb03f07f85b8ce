#include "sim/cli/common_options.hpp"
#include "sim/run/installation.hpp"
#include "sim/tools/validation/validation.hpp"

namespace hdcsim {
namespace {

Status compare_with_hardware(const Invocation& call) {
  call.claim_output("json");
  call.claim_output("html");
  const std::vector<ValidationTable> tables = validate(validation_folder(), call.operands);
  write_report(call, validation_report(tables, !call.has("summary")));
  return Status::done;
}

}  // namespace

Command validate_command() {
  return {"[TABLE]...",
          "Simulate the measurements of real hardware and show the errors",
          {{"summary", "", "list only each table's worst points"},
           json_option(),
           {"html", "FILE", "write scatter plots as one page"}},
          compare_with_hardware};
}

}  // namespace hdcsim
