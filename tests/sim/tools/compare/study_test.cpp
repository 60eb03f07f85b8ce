#include <algorithm>
#include <sstream>

#include <fmt/core.h>

#include "base/file.hpp"
#include "sim/report/numbers.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"

namespace hdcsim::test {
namespace {

TEST_CASE("the study of HDC hardware has the figures that its command gives", "[compare]") {
  const std::string page = read_text(source_dir() / "docs/hdc-hardware.md");
  const std::size_t start = page.find("compare language");
  std::istringstream words(page.substr(start, page.find("```", start) - start));
  Arguments arguments;
  for (std::string word; words >> word;) {
    if (word != "\\") arguments.push_back(word);
  }
  arguments.emplace_back("--json=-");
  const Reply reply = command(arguments);
  for (std::ptrdiff_t run = 0; run < std::ranges::count(arguments, "--arch"); ++run) {
    const auto figure = [&](const std::string& key, const std::string& unit) {
      return number_text(reply.number(fmt::format("/runs/{}/{}", run, key)), unit);
    };
    CHECK_THAT(page,
               Catch::Matchers::ContainsSubstring(fmt::format(
                   "| {} | {} | {} | {} |", figure("metrics/accuracy", "%"),
                   figure("estimate/query_seconds", "s"), figure("estimate/query_joules", "J"),
                   figure("estimate/square_mm", "mm2"))));
  }
}

}  // namespace
}  // namespace hdcsim::test
