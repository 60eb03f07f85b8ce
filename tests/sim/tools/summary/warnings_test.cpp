// A warning reaches every kind of report.
#include "sim/tools/summary/run_report.hpp"
#include "tests/sim/tools/sweep/sweeps.hpp"

namespace hdcsim::test {
namespace {

/// Adds one to a counter `n` times, of which all past 127 saturate.
std::string saturating_workload(const TempDir& folder) {
  folder.write("p.s", "hdim 1\nhnot h0, h0\nczero.i8 c0\nloop n\ncadd c0, h0\nendloop");
  return folder.write("full.toml", "program = 'p.s'\nparameters.n = 130");
}

std::size_t occurrences(const std::string& text, const std::string& phrase) {
  std::size_t count = 0;
  for (auto at = text.find(phrase); at != std::string::npos; at = text.find(phrase, at + 1))
    ++count;
  return count;
}

TEST_CASE("a host's warning is in the text, the JSON and the page", "[warnings]") {
  Job job = load_job("polynomial");
  job.warn("x < y.");
  const report::Report report = run_report({run(job, load_architecture("default"))});
  CHECK_THAT(to_text(report), ContainsSubstring("\nWarning: x < y.\n"));
  CHECK(report.data.at("warnings").dump() == R"(["x < y."])");
  CHECK_THAT(to_html(report), ContainsSubstring("Warning: x &#60; y."));
}

TEST_CASE("run, replay and compare list what they warn of", "[warnings]") {
  const TempDir folder;
  const std::string workload = saturating_workload(folder);
  const std::string trace = folder.path() / "t.trace";
  const auto listed = [](const Arguments& arguments) {
    return command(arguments + Arguments{"--json", "-"}).json("/warnings");
  };
  CHECK(listed({"run", workload, "-p", "n=127"}) == "[]");
  CHECK(listed({"run", workload, "--trace", trace}) == R"(["counters saturated 3 times."])");
  CHECK(listed({"replay", trace}) == R"(["counters saturated 3 times."])");
  const Arguments compare{"compare", workload, "polynomial", "--arch=default", "--arch=edge"};
  CHECK(listed(compare + Arguments{"-p", "n=127"}) == "[]");
  CHECK(listed(compare) == R"(["full: counters saturated 3 times."])");
  CHECK(occurrences(command(compare).out, "Warning: full: counters") == 1);
  CHECK(occurrences(command(compare + Arguments{"--html", "-"}).out, "Warning: full: counters") ==
        1);
}

TEST_CASE("a sweep keeps each point's warnings, and says each once", "[warnings]") {
  const TempDir folder;
  const auto out = folder.path() / "out";
  const Arguments sweep{"sweep", saturating_workload(folder), "--out", out,
                        "--vary=n=127,129,2000"};
  for (const std::size_t kept : {0, 3}) {
    const std::string text = command(sweep).out;
    CHECK_THAT(text, ContainsSubstring(counts_text(3 - kept, kept)));
    CHECK(column_of(out, "warnings") ==
          Arguments{"", "counters saturated 2 times.", "counters saturated 1,873 times."});
    for (const std::string& shown : {text, read_bytes(out / "report.html")}) {
      CHECK(occurrences(shown, "Warning: ") == 1);
      CHECK_THAT(shown, ContainsSubstring("saturated 2 times. (at n=129, and likewise at 1 more)"));
    }
  }
}

}  // namespace
}  // namespace hdcsim::test
