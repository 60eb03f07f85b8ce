#include "sim/tools/validation/validation.hpp"

#include <regex>
#include <sstream>

#include "base/file.hpp"
#include "sim/run/installation.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"

namespace hdcsim::test {
namespace {

using Catch::Matchers::ContainsSubstring;

TEST_CASE("the presets are within their targets, and the manual has the current errors",
          "[validation]") {
  const std::map<std::string, double> limits{
      {"h100_shared_memory", 0.03}, {"h100_shared_memory_irregular", 0.03},
      {"h100_units", 0.06},         {"h100_units_more", 0.06},
      {"apple_m1_amx", 0.03},       {"apple_m4_sme", 0.03},
      {"intel_amx_loops", 0.05},    {"intel_amx_gemm", 0.10},
      {"h100_kernels", 0.15},       {"systolic", 0.05},
      {"hypercorex_rtl", 0.10},     {"sram_area", 0.15},
      {"sram_read_energy", 0.15},   {"sram_write_energy", 0.15},
      {"sram_delay", 0.15},         {"sram_leakage", 0.15},
      {"logic_area", 0.2},          {"logic_energy", 0.2},
      {"logic_delay", 0.2},         {"rahimi_rtl", 0.1},
      {"menon_rtl", 0.1},           {"menon_energy", 0.5},
      {"datta_energy", 0},          {"hypercorex_area", 0.3},
      {"in_memory_chips", 0.3},     {"pcm_cells", 0.01},
      {"h100_control", 0.06},       {"h100_global_memory", 0.08},
      {"h100_chip_memory", 0.1},    {"h100_blind", 0.08},
      {"h100_blind_chip", 0.1},     {"dram_finish", 0.05},
      {"dram_latency", 0.1}};
  const std::vector<ValidationTable> tables = validate(validation_folder());
  std::size_t checked = 0;
  for (const ValidationTable& table : tables) {
    if (!limits.contains(table.name)) continue;
    INFO(table.name);
    CHECK(table.mean_error() <= limits.at(table.name));
    ++checked;
  }
  CHECK(checked == limits.size());
  const auto& energies = std::ranges::find(tables, "h100_energy", &ValidationTable::name)->points;
  double factors = 0;
  for (const ValidationPoint& point : energies) {
    const double factor =
        std::max(point.simulated / point.measured, point.measured / point.simulated);
    CHECK(factor <= 2.5);
    factors += factor;
  }
  CHECK(factors <= 1.5 * static_cast<double>(energies.size()));
  const std::string text = to_text(validation_report(tables, false));
  CHECK_THAT(read_text(source_dir() / "docs/accuracy.md"),
             ContainsSubstring(text.substr(text.rfind("\nTable "))));
}

TEST_CASE("a wrong parameter shows as an error", "[validation]") {
  const TempDir folder;
  folder.write("tables/mine.csv", "<b>,cycles\n1,4\n");
  const auto error_with = [&](const std::string& setting) {
    folder.write(
        "tables.toml",
        "[[tables]]\nname = 'mine'\nsource = ''\nrole = ''\narchitecture = 'h100-sm'\nworkload = "
        "'chain'\n"
        "measured = 'cycles'\ntarget = 0.1\nbaseline = 'steps=100'\nfigure = 'simulated / 100'\n"
        "parameters = 'chains=1 threads=1 steps=200 " +
            setting + "'");
    return validate(folder.path());
  };
  CHECK(error_with("")[0].mean_error() == 0);
  const std::vector<ValidationTable> wrong = error_with("@simd.float.latency=6");
  CHECK(wrong[0].mean_error() == 0.5);
  CHECK_THAT(to_text(validation_report(wrong, true)), ContainsSubstring("missed"));
  CHECK_THAT(to_html(validation_report(wrong, true)),
             ContainsSubstring("<circle") && !ContainsSubstring("<b>"));
}

TEST_CASE("validate takes the names of tables", "[validation]") {
  const Reply reply = command({"validate", "intel_amx_loops", "--json", "-"});
  CHECK(reply.number("/tables/0/points/0/measured") == 64.2);
  require_failure({"validate", "h100_unit"}, 2, {"did you mean 'h100_units'"});
}

TEST_CASE("every value of a real machine says where it comes from", "[validation]") {
  const std::regex marked(".*# (measured|published|fitted|assumed).*");
  for (const std::string preset :
       {"h100", "h100-sm", "dram-ddr4", "dram-hbm2", "parts/h100-memory", "apple-m1-amx",
        "intel-amx", "intel-xe-hpc", "hypercorex", "systolic-32x32", "parts/sequencer",
        "rahimi-2016", "datta-2019", "menon-2022", "pcm-crossbar"}) {
    std::istringstream lines(read_text(presets_folder() / (preset + ".toml")));
    for (std::string line; std::getline(lines, line);) {
      const bool about_file = line.starts_with('#') || line.starts_with("format") ||
                              line.starts_with("description") || line.starts_with("extends");
      INFO(preset << ": " << line);
      CHECK((about_file || line.find('=') == std::string::npos || std::regex_match(line, marked)));
    }
  }
}

TEST_CASE("every chain matches its reference", "[validation]") {
  for (const std::string op :
       {"fma.f32", "popcount.u32", "shuffle", "reduce_add.u32", "reduce_add.f32_tree",
        "compare_select.f32", "hamming_step", "mma.bf16.m16n8k16", "mma.s8.m16n8k32",
        "mma.b1.m16n8k256", "barrier"}) {
    for (const std::string size : {"chains=16", "steps=0", "steps=3"})
      run_checked("chain", {"op=" + op, size});
  }
}

}  // namespace
}  // namespace hdcsim::test
