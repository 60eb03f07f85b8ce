// The vector-symbolic workloads. `run_checked` holds every run to its native reference.
#include <fmt/core.h>

#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"

namespace hdcsim::test {
namespace {

Reply values_of(const std::string& workload, const Arguments& parameters) {
  return run_checked(workload, parameters, {"--mode", "functional"});
}

double accuracy(const std::string& workload, const Arguments& parameters) {
  return values_of(workload, parameters).number("/metrics/accuracy");
}

std::string each_seed() { return fmt::format("seed={}", GENERATE(1, 2, 3)); }

/// Three attributes; the right candidate is 5.
std::string puzzle_text(const std::string& extra) {
  constexpr std::array kSum{20, 3, 23, 1, 40, 41, 17, 13};
  constexpr std::array kFalling{9, 7, 5, 4, 2, 0, 6, 4};
  constexpr std::array kShuffled{1, 5, 2, 2, 1, 5, 5, 2};
  std::string panels;
  const auto add = [&](int a, int b, int c) {
    panels += fmt::format(R"({}{{"a": {}, "b": {}, "c": {}}})", panels.empty() ? "" : ",", a, b, c);
  };
  for (std::size_t i = 0; i < 8; ++i) add(kSum[i], kFalling[i], kShuffled[i]);
  for (int i = 0; i < 8; ++i)
    add((i & 1) != 0 ? 30 : 4, (i & 2) != 0 ? 4 : 2, (i & 4) != 0 ? 1 : 5);
  return fmt::format(R"([{{"rpm": [{}]{}}}])", panels, extra);
}

}  // namespace

TEST_CASE("every model unbinds a pair and recalls a record", "[vsa]") {
  const Reply reply = values_of("vsa-models", {each_seed(), "trials=12"});
  for (const char* model : {"bsc", "map", "hrr", "fhrr", "mcr", "sbc", "mbat", "tpr"}) {
    CAPTURE(model);
    CHECK(reply.number(fmt::format("/metrics/{}_unbind_accuracy", model)) == 1);
    CHECK(reply.number(fmt::format("/metrics/{}_accuracy", model)) == 1);
  }
}

TEST_CASE("every model fails on a record that is too full", "[vsa]") {
  const std::string model = GENERATE("bsc", "map", "hrr", "fhrr", "mcr", "sbc", "mbat", "tpr");
  CAPTURE(model);
  CHECK(accuracy("vsa-models", {"model=" + model, "dim=64", "matrix_dim=8", "pairs=60"}) < 0.6);
}

TEST_CASE("sparse codes unbind a pair and recall a record", "[vsa]") {
  const Reply reply = values_of("sparse-codes", {each_seed(), "trials=100"});
  CHECK(reply.number("/metrics/unbind_accuracy") == 1);
  CHECK(reply.number("/metrics/accuracy") == 1);
}

TEST_CASE("a resonator factors 3 x 20 items, unless the dimension is too low", "[vsa]") {
  const std::string seed = each_seed();
  CHECK(accuracy("resonator", {seed, "trials=200"}) >= 0.95);
  const Reply starved = values_of("resonator", {seed, "dim=32", "max_rounds=4"});
  CHECK(starved.number("/metrics/accuracy") < 0.5);
  CHECK(starved.number("/metrics/mean_rounds") <= 4);
}

TEST_CASE("stochastic errors are within a factor of two of the theory", "[vsa]") {
  const Reply reply = values_of("stochastic", {each_seed(), GENERATE("dim=1000", "dim=10000"),
                                               "train_limit=100", "test_limit=50"});
  for (const char* operation : {"encode", "negate", "average", "multiply", "divide"}) {
    CAPTURE(operation);
    const double ratio = reply.number(fmt::format("/metrics/{}_error_ratio", operation));
    CHECK(ratio > 0.5);
    CHECK(ratio < 2);
  }
  CHECK(reply.number("/metrics/compare_accuracy") > 0.9);
  CHECK(reply.number("/metrics/accuracy") > 0.8);
}

TEST_CASE("raven solves seeded puzzles until noise drowns them", "[vsa]") {
  const std::string seed = each_seed();
  CHECK(accuracy("raven", {seed, "limit=60"}) >= 0.95);
  CHECK(accuracy("raven", {seed, "limit=60", "noise=0.4"}) >= 0.95);
  CHECK(accuracy("raven", {seed, "limit=60", "noise=1"}) < 0.35);
}

TEST_CASE("raven's answer owes nothing to the rules or the target", "[vsa]") {
  const TempDir folder;
  const auto solve = [&](const std::string& extra) {
    return values_of("raven", {"puzzles=" + folder.write("p.json", puzzle_text(extra)).string()});
  };
  CHECK(solve(R"(, "target": 5)").number("/metrics/accuracy") == 1);
  CHECK(solve(R"(, "target": 5, "rules": [{"a": "Constant"}])").number("/metrics/accuracy") == 1);
  CHECK(solve(R"(, "target": 2)").number("/metrics/accuracy") == 0);
  CHECK(solve("").json("/metrics") == R"({"tests":0})");
}

TEST_CASE("awkward sizes match the reference too", "[vsa]") {
  values_of("vsa-models", {"dim=333", "matrix_dim=37", "modulus=7", "segment_length=5"});
  values_of("vsa-models", {"dim=2", "matrix_dim=1", "segment_length=2", "items=1", "pairs=1"});
  values_of("sparse-codes", {"dim=40000", "segment_length=16384", "trials=1"});
  values_of("sparse-codes", {"dim=1031", "segment_length=2", "trials=37", "items=3"});
  values_of("resonator", {"dim=65", "factors=8", "items=2", "max_rounds=3"});
  values_of("raven", {"dim=900", "blocks=3", "limit=2"});
  values_of("raven", {"dim=3", "blocks=1"});
  values_of("stochastic", {"dim=1"});
  values_of("stochastic", {"dim=65", "width=1"});
  values_of("stochastic", {"dim=63", "width=32"});
}

TEST_CASE("sizes that cannot work are refused", "[vsa]") {
  require_failure({"run", "raven", "-p", "dim=1023"}, 2, {"multiple of 'blocks'"});
  require_failure({"run", "raven", "-p", "dim=8"}, 2, {"at least 3"});
  require_failure({"run", "stochastic", "-p", "width=5"}, 2, {"32 pixels", "5 wide"});
  require_failure({"run", "sparse-codes", "-p", "dim=39"}, 2, {"segment_length"});
}

TEST_CASE("raven holds its floor on generated I-RAVEN-X puzzles", "[vsa][.full]") {
  const std::string puzzles = "puzzles=" + shared_path("data/raven/center_single.json").string();
  const std::string seed = each_seed();
  CHECK(accuracy("raven", {puzzles, seed}) >= 0.98);
  CHECK(accuracy("raven", {puzzles, seed, "noise=0.5"}) >= 0.98);
}

TEST_CASE("stochastic features classify optdigits", "[vsa][.full]") {
  const std::string digits = (shared_path("data/optdigits") / "optdigits").string();
  CHECK(accuracy("stochastic",
                 {"train=" + digits + ".tra", "test=" + digits + ".tes", each_seed()}) >= 0.87);
}

}  // namespace hdcsim::test
