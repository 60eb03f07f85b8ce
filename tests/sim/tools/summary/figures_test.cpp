#include "sim/tools/summary/figures.hpp"

#include "tests/sim/tools/sweep/sweeps.hpp"

namespace hdcsim::test {
namespace {

TEST_CASE("each declared figure has the same value in every report", "[figures]") {
  const TempDir out;
  const Reply json = command({"run", "gemm", "--json", "-"});
  const std::string text = command({"run", "gemm"}).out;
  const std::string page = command({"run", "gemm", "--html", "-"}).out;
  const std::string compared = command({"compare", "gemm", "--arch=default", "--arch=server"}).out;
  REQUIRE(command({"sweep", "gemm", "--vary", "arch=default", "--out", out.path()}).status == 0);
  for (const RunFigure& figure : run_figures()) {
    INFO(figure.key);
    const bool estimated = figure.source == RunFigure::Source::estimate;
    const Json value = Json::parse(json.json((estimated ? "/estimate/" : "/") + figure.key));
    REQUIRE_FALSE(value.is_null());
    if (!figure.column.empty()) {
      const report::Report one{.data = Json::List{Json::List{value}}};
      CHECK(column_of(out.path(), figure.column).at(0) + "\n" == to_csv(one));
    }
    if (figure.label.empty()) continue;
    const std::string shown = report::cell(value, figure.unit).text;
    CHECK_THAT(text, ContainsSubstring(" " + shown));
    CHECK_THAT(compared, ContainsSubstring(figure.heading()) && ContainsSubstring(" " + shown));
    CHECK_THAT(page, ContainsSubstring(">" + shown + "</dd>"));
  }
}

}  // namespace
}  // namespace hdcsim::test
