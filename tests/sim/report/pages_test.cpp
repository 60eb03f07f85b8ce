// The HTML pages, opened in headless Chromium with page_probe.js at their end.
#include <cstdlib>
#include <limits>
#include <sstream>

#include "base/file.hpp"
#include "base/processes.hpp"
#include "sim/report/charts.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"
#include "tests/support/skip.hpp"

namespace hdcsim::test {
namespace {

using Catch::Matchers::ContainsSubstring;

/// Valid as the name of a file too.
constexpr const char* kHostile = "=<b>\"'$(id)&amp;<script>alert(1)";

struct Report {
  std::string page;
  std::string json;
};

Report report_of(Arguments arguments) {
  const TempDir folder;
  const std::string page = (folder.path() / "page.html").string();
  arguments.insert(arguments.end(), {"--json", "-", "--html", page});
  const Reply reply = command(arguments);
  INFO(reply.err);
  REQUIRE(reply.status == 0);
  return {read_text(page), reply.out};
}

/// Opens the pages in one browser, and returns all that they wrote to its console.
std::vector<std::string> console_of(const std::vector<Report>& reports) {
  const TempDir folder;
  std::string frames;
  for (std::size_t i = 0; i < reports.size(); ++i) {
    std::string script = "<script>const report = ";
    for (const char c : reports[i].json) script += c == '<' ? "\\u003c" : std::string(1, c);
    script += ";\n" + read_text(source_dir() / "tests/sim/report/page_probe.js") + "</script>";
    folder.write(std::to_string(i) + ".html", reports[i].page + script);
    frames += "<iframe src=" + std::to_string(i) + ".html></iframe>";
  }
  // No name resolves, so the browser's own services reach nothing. Root cannot use its sandbox.
  const std::string line =
      "chromium --headless --no-sandbox --disable-gpu --disable-background-networking "
      "--no-proxy-server --host-resolver-rules='MAP * ~NOTFOUND' --enable-logging=stderr "
      "--dump-dom --user-data-dir=" +
      shell_line({folder.path() / "profile", folder.write("all.html", frames)}) + " >/dev/null 2>" +
      shell_line({folder.path() / "log"});
  REQUIRE(std::system(line.c_str()) == 0);
  std::vector<std::string> console;
  std::istringstream log(read_bytes(folder.path() / "log"));
  for (std::string entry; std::getline(log, entry);) {
    if (entry.find(":CONSOLE") != std::string::npos) console.push_back(entry);
  }
  return console;
}

void require_chromium() {
  if (std::system("command -v chromium >/dev/null") != 0) skip("chromium");
}

/// A workload and a machine with markup in every name and in the source.
Arguments hostile_files(const TempDir& folder) {
  const std::string name = kHostile;
  folder.write(name + ".s", "vlen 32\nviota.u32 v0, 0, 1 ; </script>" + name + "\n");
  const std::string text = "'''</script>" + name + "'''";
  const std::string workload =
      "program = '''" + name + ".s'''\n[parameters]\nword = { default = " + text +
      ", description = " + text + " }\n[[launches]]\nname = " + text + "\nkernel = 'main'\n";
  return {folder.write(name + ".toml", workload).string(), "--arch",
          folder.write("machine/" + name + ".toml", "clusters = 1\n").string(), "--technology",
          folder.write("table/" + name + ".toml", "extends = '7nm'\n").string()};
}

Report sweep_report() {
  const TempDir folder;
  REQUIRE(command({"sweep", "dollar-of-mexico", "--vary", "dim=0,512,1024", "--vary",
                   "clusters=1,2", "--out", (folder.path() / "out").string()})
              .status == 0);
  return {read_text(folder.path() / "out/report.html"), "{}"};
}

Report pareto_report() {
  using enum report::Design::Standing;
  report::Report page{kHostile, kHostile};
  const double nan = std::numeric_limits<double>::quiet_NaN();
  page.add(report::pareto_plot(kHostile, {kHostile, true}, {kHostile},
                               {{{1, 9, kHostile}, front},
                                {{3, 2}, front},
                                {{4, 5}, dominated},
                                {{0, 1}, excluded},
                                {{2, nan}, front}}));
  page.add(report::pareto_plot("One point", {}, {}, {{{0, 5}, front}}));
  page.add(report::pareto_plot("No points", {}, {"", true}, {}));
  return {to_html(page), "{}"};
}

TEST_CASE("pages open cleanly, sort, save their charts and agree with the JSON", "[pages]") {
  require_chromium();
  const TempDir folder;
  const auto hostile = [&](Arguments arguments) {
    for (const std::string& more : hostile_files(folder)) arguments.push_back(more);
    return report_of(arguments);
  };
  const std::string trace = folder.write("a.access", "0 add.u32 shared 0 256 512\n").string();
  const std::vector<Report> reports{
      report_of({"run", "histogram", "--profile"}),
      report_of({"run", "dollar-of-mexico", "--mode", "functional"}),
      report_of({"replay", trace, "--profile"}),
      report_of({"compare", "atomics", trace, "--arch", "edge", "--arch", "default", "--profile"}),
      hostile({"run", "--profile"}),
      hostile({"compare", "--arch", "edge"}),
      report_of({"validate", "systolic", "intel_amx_gemm"}),
      sweep_report(),
      pareto_report()};
  const std::vector<std::string> console = console_of(reports);
  for (const std::string& line : console) CHECK_THAT(line, ContainsSubstring("\"checked "));
  CHECK(console.size() == reports.size());
}

TEST_CASE("the browser notices a wrong number, a request and a broken script", "[pages][.full]") {
  require_chromium();
  report::Report page{"Wrong"};
  page.add(report::Figures{"", {{"Cycles", report::cell(1000, "", "/cycles")}}});
  std::string console;
  for (const std::string& line :
       console_of({{to_html(page) + "<img src=other.png><script>missing()</script>",
                    "{\"cycles\": 1001}"}})) {
    console += line;
  }
  CHECK_THAT(console, ContainsSubstring("/cycles is 1001") && ContainsSubstring("other.png") &&
                          ContainsSubstring("missing is not defined"));
}

TEST_CASE("a run's page has each chart, and users' text stays text", "[pages]") {
  const std::string page = report_of({"run", "histogram"}).page;
  for (const char* part :
       {"Where each launch", "Utilisation over time", "Roofline", "Conflicts in each bank",
        "histogram.s:", "Energy (est.)", "data-json=\"/cycles\""}) {
    CHECK((page.find(part) != std::string::npos ? part : "") == std::string(part));
  }
  const TempDir folder;
  Arguments arguments = hostile_files(folder);
  arguments.insert(arguments.begin(), "run");
  const std::string hostile = report_of(arguments).page;
  CHECK(hostile.find("&#60;script&#62;alert(1)") != std::string::npos);
  CHECK(hostile.find("<script>alert") == std::string::npos);
  CHECK(hostile.find("<b>") == std::string::npos);
}

}  // namespace
}  // namespace hdcsim::test
