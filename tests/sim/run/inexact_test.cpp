#include <cmath>

#include "base/file.hpp"
#include "isa/execution/crossbar.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"

namespace hdcsim::test {
namespace {

struct Classified {
  Reply reply;
  std::string values;
};

Classified project_and_search(const std::string& machine, const Arguments& settings,
                              Arguments options = {}) {
  const TempDir folder;
  const std::filesystem::path queries = folder.path() / "q.csv";
  const std::filesystem::path predictions = folder.path() / "p.csv";
  options.insert(options.end(), {"--arch", machine, "--dump", "queries=" + queries.string(),
                                 "--dump", "predictions=" + predictions.string()});
  for (const std::string& setting : settings) options.insert(options.end(), {"--set", setting});
  const Reply reply = run_checked("classify", {"encoder=projection", "dim=1000"}, options);
  return {reply, read_text(queries) + read_text(predictions)};
}

TEST_CASE("with no noise and enough converter bits, a crossbar is exact", "[inexact]") {
  const Classified exact = project_and_search("default", {});
  for (const char* bits : {"crossbar.input_bits=1", "crossbar.input_bits=3", "crossbar.rows=7"}) {
    const Classified ideal = project_and_search(
        "pcm-crossbar", {"am.noise=0", "am.adc_bits=13", "am.age_seconds=1e8", bits});
    CHECK(ideal.values == exact.values);
    CHECK(ideal.reply.number("/counters/crossbar.reads") > 0);
    CHECK(ideal.reply.number("/metrics/inexact_elements") == 0);
  }
  const double accuracy = exact.reply.number("/metrics/accuracy");
  for (const char* worse : {"am.noise=300", "am.adc_bits=1"}) {
    const Reply reply = project_and_search("pcm-crossbar", {worse}).reply;
    CHECK(reply.number("/metrics/exact_accuracy") == accuracy);
    CHECK(reply.number("/metrics/accuracy") < accuracy - 0.1);
  }
}

TEST_CASE("only the cells and the seed decide a noisy value", "[inexact]") {
  const std::string noisy = project_and_search("pcm-crossbar", {}).values;
  CHECK(noisy != project_and_search("default", {}).values);
  CHECK(noisy == project_and_search("pcm-crossbar", {}, {"--mode", "functional"}).values);
  for (const char* timing : {"clusters=3", "core.thread_slots=1", "jitter.cycles=50", "am.rows=2",
                             "crossbar.depth=1", "global.model=dram", "clock_ghz=0.01"})
    CHECK(noisy == project_and_search("pcm-crossbar", {timing}).values);
  for (const char* cells : {"am.seed=2", "am.age_seconds=86400", "am.noise=2"})
    CHECK(noisy != project_and_search("pcm-crossbar", {cells}).values);
}

TEST_CASE("a column's sum has the spread of its cells", "[inexact]") {
  constexpr std::uint32_t kRows = 400;
  constexpr std::uint32_t kColumns = 2000;
  const Crossbar arrays({.rows = kRows, .adc_bits = 20, .noise = 1, .seed = 1},
                        {kRows, kColumns, 1, std::vector<std::int16_t>(kRows * kColumns, 1)});
  double sum = 0;
  double squares = 0;
  for (const std::int64_t column : arrays.multiply(std::vector<std::int32_t>(kRows, 1), 1)) {
    sum += static_cast<double>(column);
    squares += static_cast<double>(column * column);
  }
  // In aihwkit a cell set to 25 uS has a sigma of 1.40, and one set to 0 has 0.186 about 0.107.
  const double mean = sum / kColumns;
  CHECK(std::abs(mean - kRows * (25 - 0.107) / 25) < 0.2);
  CHECK(std::abs(std::sqrt(squares / kColumns - mean * mean - 1.0 / 12) /
                     (std::sqrt(kRows) * std::hypot(1.40, 0.186) / 25) -
                 1) < 0.06);
}

TEST_CASE("a converter reads no current as zero", "[inexact]") {
  const Crossbar arrays({.rows = 64, .adc_bits = 4}, {64, 3, 1, std::vector<std::int16_t>(192, 1)});
  CHECK(arrays.multiply(std::vector<std::int32_t>(64), 1) == std::vector<std::int64_t>(3));
}

TEST_CASE("an encoder's saturated counters do not depend on the clusters", "[inexact]") {
  const auto changed_with = [](const char* clusters) {
    return run_checked(
               "language", {"dim=256", "seeded_letters=400"},
               {"--arch", "hypercorex", "--set", "encoder.counter_bits=3", "--set", clusters})
        .number("/metrics/inexact_elements");
  };
  CHECK(changed_with("clusters=1") > 0);
  CHECK(changed_with("clusters=1") == changed_with("clusters=64"));
}

TEST_CASE("narrow counters cost accuracy, and the check is of exact ones", "[inexact]") {
  const Arguments sizes{"dim=256", "seeded_letters=100"};
  const Reply wide = run_checked("language", sizes, {"--arch", "hypercorex"});
  const Reply narrow =
      run_checked("language", sizes, {"--arch", "hypercorex", "--set", "encoder.counter_bits=2"});
  CHECK(narrow.number("/metrics/exact_accuracy") == wide.number("/metrics/accuracy"));
  CHECK(narrow.number("/metrics/accuracy") < wide.number("/metrics/accuracy") - 0.1);
}

}  // namespace
}  // namespace hdcsim::test
