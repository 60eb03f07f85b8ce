#include "sim/report/numbers.hpp"
#include "sim/report/report.hpp"
#include "tests/support/catch.hpp"

namespace hdcsim::report {
namespace {

using Catch::Matchers::ContainsSubstring;

TEST_CASE("numbers are written to suit their unit", "[report]") {
  CHECK(number_text(1.2345e-6, "J") == "1.23 uJ");
  CHECK(number_text(0.99996e-3, "J") == "1 mJ");
  CHECK(number_text(1234.4, "mm2") == "1234 mm2");
  CHECK(number_text(-0.0125, "s") == "-12.50 ms");
  CHECK(number_text(0.0123, "x") == "0.012x");
  CHECK(number_text(12345.6, "MACs") == "12,346 MACs");
  CHECK(number_text(41e-6, "W") == "41 uW");
  CHECK(number_text(909.1e3, "Hz") == "909 kHz");
}

TEST_CASE("text and page each have the blocks that are meant for them", "[report]") {
  Table table{.columns = {"Name", {"Count", 7}}, .most_rows_in_text = 1};
  table.rows = {{cell("a"), cell(1000)}, {cell("second"), cell(2)}};
  Report report;
  report.heading("Section");
  report.add(table);
  report.paragraph("Terse.", Shown::in_text);
  report.paragraph("At length.", Shown::on_page);
  report.note("Mind this.");
  CHECK(to_text(report) ==
        "Name      Count\n  a       1,000\n  and 1 more\n\nTerse.\nMind this.\n");
  const std::string page = to_html(report);
  CHECK_THAT(page, ContainsSubstring("second") && ContainsSubstring("At length.") &&
                       !ContainsSubstring("Terse."));
  CHECK(page.find("Mind this.") < page.find("<h2"));
}

TEST_CASE("JSON keeps its order and its kinds, and any damage reads as null", "[report]") {
  const std::string text = R"({"z":[18446744073709551615,-1,2.0,true,null],"a":{},"m":"\n"})";
  CHECK(Json::parse(text).dump() == text);
  CHECK(Json::parse(text.substr(0, 20)).is_null());
  CHECK(Json("\xFF").dump() == "\"\uFFFD\"");
  const std::string deep = std::string(100'000, '[') + std::string(100'000, ']');
  CHECK_THAT(Json::parse(deep).dump(), ContainsSubstring("[null]"));
}

}  // namespace
}  // namespace hdcsim::report
