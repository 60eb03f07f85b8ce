#include <sstream>

#include "tests/sim/tools/sweep/sweeps.hpp"

namespace hdcsim::test {
namespace {

std::string commands_of(const std::string& page) {
  std::istringstream lines(page);
  std::string commands;
  bool inside = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      inside = line == "```sh";
    } else if (inside) {
      commands += line + "\n";
    }
  }
  return commands;
}

TEST_CASE("the sweep tutorial's commands give its answer", "[sweep]") {
  const TempDir folder;
  const std::string page = read_text(source_dir() / "docs/sweeps.md");
  const Reply reply = Process({"sh", "-ec", "cd \"$1\"; PATH=$2:$PATH\n" + commands_of(page), "sh",
                               folder.path(), built_program().parent_path()},
                              folder.path() / "log")
                          .finish();
  INFO(reply.out);
  REQUIRE(reply.status == 0);
  CHECK_THAT(reply.out, ContainsSubstring(counts_text(0, 144)));

  std::vector<CsvRecord> front = read_results(folder.path() / "languages");
  std::erase_if(front, [](const CsvRecord& row) { return row.at("pareto") != "true"; });
  REQUIRE(front.size() == 1);
  const std::string& dim = front[0].at("dim");
  std::string row = "| " + dim + " |";
  Arguments machine{"--arch", "edge"};
  for (const std::string key : {"simd.width_bits", "cluster.cores", "llc.bytes", "clock_ghz"}) {
    row += " " + front[0].at(key) + " |";
    machine.insert(machine.end(), {"--set", key + "=" + front[0].at(key)});
  }
  CHECK_THAT(page, ContainsSubstring(row));

  const Reply alone = run_checked("language", {"dim=" + dim, "test_limit=100"}, machine);
  CHECK(alone.number("/metrics/accuracy") >= 0.95);
  CHECK(alone.number("/estimate/square_mm") <= 2);
  CHECK(alone.json("/warnings") == "[]");
}

}  // namespace
}  // namespace hdcsim::test
