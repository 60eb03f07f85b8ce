#include <ostream>

#include "sim/cli/common_options.hpp"
#include "sim/run/installation.hpp"
#include "sim/tools/validation/validation.hpp"

namespace hdcsim {
namespace {

Status compare_with_hardware(const Invocation& call) {
  call.check_output("json");
  call.check_output("html");
  const std::vector<ValidationTable> tables = validate(validation_folder(), call.operands);
  if (call.text("json") != "-" && call.text("html") != "-")
    call.out << validation_text(tables, !call.has("summary"));
  if (call.has("json")) call.write("json", validation_json(tables));
  if (call.has("html")) call.write("html", validation_html(tables));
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
