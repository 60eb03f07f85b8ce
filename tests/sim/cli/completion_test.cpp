#include <sstream>

#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"

namespace hdcsim::test {
namespace {

using Catch::Matchers::ContainsSubstring;

std::string offered(Arguments words) {
  words.insert(words.begin(), "--complete");
  const Reply reply = command(words);
  REQUIRE(reply.status == 0);
  return reply.out;
}

TEST_CASE("completion offers every command, and every option in its help", "[completion]") {
  std::istringstream names(offered({""}));
  int options = 0;
  for (std::string name; names >> name;) {
    const Reply help = command({name, "--help"});
    REQUIRE(help.status == 0);
    std::istringstream lines(help.out);
    for (std::string line; std::getline(lines, line);) {
      if (line.find("--") != 6 || line[0] != ' ') continue;
      CHECK_THAT(offered({name, "--"}),
                 ContainsSubstring(line.substr(6, line.find(' ', 6) - 6) + "\n"));
      ++options;
    }
  }
  CHECK(options > 50);
  CHECK(offered({"help", "sw"}) == "sweep\n");
}

TEST_CASE("completion offers shipped names, keys and their values", "[completion]") {
  CHECK(offered({"run", "--arch", "edge", "mx-g"}) == "<files>\nmx-gemm\n");
  CHECK(offered({"run", "gemm", "--arch=h100-"}) == "--arch=h100-sm\n<files>\n");
  CHECK(offered({"run", "gemm", "--set", "shared.banks"}) == "shared.banks=\n");
  CHECK(offered({"run", "gemm", "--set", "global.model=i"}) == "global.model=ideal\n");
  CHECK(offered({"run", "classify", "-p", "di"}) == "dim=\n");
  CHECK(offered({"run", "classify", "-p", "train=x"}) == "<files>\n");
  CHECK(offered({"run", "classify", "--dump", "pre"}) == "predictions=\n");
  CHECK(offered({"run", "gemm", "--technology", "7"}) == "7nm\n<files>\n");
  CHECK(offered({"sweep", "gemm", "--vary", "arch=ed"}) == "arch=edge\n");
  CHECK(offered({"show", "inst"}) == "<files>\ninstructions\n");
  CHECK(offered({"validate", "systolic", "rah"}) == "rahimi_rtl\n");
}

TEST_CASE("completion offers nothing where the line makes no sense", "[completion]") {
  CHECK(offered({"nonsense", ""}).empty());
  CHECK(offered({"run", "nonsense", "-p", ""}).empty());
  CHECK(offered({"run", "--dump", ""}).empty());
  CHECK(offered({"run", "gemm", "--set", "nonsense="}).empty());
}

}  // namespace
}  // namespace hdcsim::test
