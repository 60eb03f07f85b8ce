#include "sim/cli/report_options.hpp"

#include <ostream>

#include "sim/cli/common_options.hpp"
#include "sim/cli/distinct_files.hpp"
#include "sim/run/energy.hpp"
#include "sim/tools/summary/reports.hpp"
#include "sim/tools/summary/run_page.hpp"

namespace hdcsim {

std::vector<Option> with_report_options(std::vector<Option> options) {
  options.insert(
      options.end(),
      {json_option(),
       {"html", "FILE", "write a page with charts, which works offline"},
       {"profile", "", "report cycles by source line, and simulate each resource made ideal"},
       {"technology", "NAME", "for energy and area: 45nm (the default), 7nm or a file"}});
  return options;
}

StudyOptions study_options(const Invocation& call, Mode mode) {
  if (call.has("profile") && mode == Mode::functional)
    throw InputError("--profile needs a machine, and --mode functional has none");
  if (call.has("json") && call.has("html") && call.text("json") == call.text("html"))
    throw InputError("--json and --html cannot both be '" + call.text("json") + "'");
  check_distinct_files(call);
  call.check_output("json");
  call.check_output("html");
  return {technology(call.text("technology", kDefaultTechnology)), call.has("html"),
          call.has("profile")};
}

void write_reports(const Invocation& call, const MakeReport& text, const MakeReport& json,
                   const MakeReport& page) {
  if (call.text("json") != "-" && call.text("html") != "-") call.out << text();
  if (call.has("json")) call.write("json", json());
  if (call.has("html")) call.write("html", page());
}

void write_reports(const Invocation& call, const Study& study) {
  write_reports(
      call, [&] { return text_report(study); }, [&] { return json_report(study); },
      [&] { return run_page(study); });
}

}  // namespace hdcsim
