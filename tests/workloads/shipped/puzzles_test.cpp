#include "workloads/shipped/raven/puzzles.hpp"

#include <fmt/core.h>

#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"

namespace hdcsim::test {
namespace {

/// Fifteen ordinary panels and then `last`.
std::string puzzle(const std::string& last, const std::string& target = "3") {
  std::string panels;
  for (int i = 0; i < 15; ++i) panels += fmt::format(R"([{{"Size": "{}", "Angle": "x"}}], )", i);
  return fmt::format(R"({{"rpm": [{}{}], "target": {}}})", panels, last, target);
}

void refused(const std::string& text, Arguments phrases) {
  const TempDir folder;
  phrases.emplace_back("bad.json");
  require_failure({"run", "raven", "-p", "puzzles=" + folder.write("bad.json", text).string()}, 2,
                  phrases);
}

}  // namespace

TEST_CASE("puzzles keep the file's order, however their numbers are written", "[vsa]") {
  const TempDir folder;
  const std::string text =
      fmt::format("\xEF\xBB\xBF{{\"9\": {},\r\n\"10\": {}}}", puzzle(R"({"Size": 40})", "\"7\""),
                  puzzle(R"([{"Size": 41.0}])"));
  const std::vector<Puzzle> puzzles = read_puzzles(folder.write("p.json", text), "Hue , Angle");
  REQUIRE(puzzles.size() == 2);
  CHECK(puzzles[0].attributes ==
        std::vector<Puzzle::Values>{{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 40}});
  CHECK(puzzles[1].attributes.at(0).back() == 41);
  CHECK(puzzles[0].target == 7);
  CHECK(puzzles[1].target == 3);
}

TEST_CASE("broken JSON is refused with its line", "[vsa]") {
  refused("", {":1:"});
  refused("{\n\"0\": {\n\"rpm\": [,", {":3:9", "not JSON"});
  refused("[\n1e999]", {":2:", "overflow"});
  refused("{\"0\": 1,\n\"0\": 2}", {":2:", "'0' is given twice"});
  refused(std::string(100000, '['), {":1:", "too deeply"});
}

TEST_CASE("a malformed puzzle is refused with its key", "[vsa]") {
  const auto named = [](const std::string& text) { return "{\"p\": " + text + "}"; };
  refused("[]", {"at least one puzzle"});
  refused("7", {"at least one puzzle"});
  refused(named("null"), {"/p", "'rpm'"});
  refused(named(R"({"rpm": [{}]})"), {"/p/rpm", "16 panels"});
  refused(named(puzzle("{}")), {"/p/rpm/15", "'Size'"});
  refused(named(puzzle(R"({"Size": 1, "Hue": 1})")), {"/p/rpm/15", "'Hue'"});
  refused(named(puzzle(R"([{"Size": 1}, {"Size": 1}])")), {"/p/rpm/15", "one object"});
  refused(named(puzzle(R"({"Size": 1})", "8")), {"/p/target", "0 to 7"});
  for (const char* value : {"-1", "1.5", "1024", "null", "true", R"("")", R"("3x")", R"("nan")"})
    refused(named(puzzle(fmt::format(R"({{"Size": {}}})", value))), {"/p/rpm/15/Size", value});
}

}  // namespace hdcsim::test
