
#include "sim/cli/common_options.hpp"

#include <ostream>

namespace hdcsim {

std::vector<Option> with_report_options(std::vector<Option> options) {
  options.insert(
      options.end(),
      {json_option(),
       {"html", "FILE", "write a page with charts, which works offline"},
       {"profile", "", "report cycles by source line, and simulate each resource made ideal"},
       technology_option()});
  return options;
}

std::vector<std::string> settings_of(const Invocation& call) {
  std::vector<std::string> settings = call.all("set");
  if (call.has("technology")) settings.push_back("technology=" + call.text("technology"));
  return settings;
}

Architecture architecture_of(const Invocation& call) {
  return load_architecture(call.text("arch", "default"), settings_of(call));
}

Fitting fitting_of(const Invocation& call) {
  Fitting fitting{.tune = call.has("tune")};
  if (call.has("fit")) fitting.machine = load_architecture(call.text("fit"));
  return fitting;
}

Mode mode_of(const Invocation& call) {
  return static_cast<Mode>(call.choice("mode", kModeNames, "timed"));
}

StudyOptions study_options(const Invocation& call, Mode mode) {
  if (call.has("profile") && mode == Mode::functional)
    throw InputError("--profile needs a machine, and --mode functional has none");
  if (call.has("json") && call.has("html") && call.text("json") == call.text("html"))
    throw InputError("--json and --html cannot both be '" + call.text("json") + "'");
  call.claim_output("json");
  call.claim_output("html");
  return {call.has("html"), call.has("profile")};
}

void write_report(const Invocation& call, const report::Report& report) {
  if (call.text("json") != "-" && call.text("html") != "-") call.out << to_text(report);
  if (call.has("json")) call.write("json", to_json(report));
  if (call.has("html")) call.write("html", to_html(report));
}

}  // namespace hdcsim
