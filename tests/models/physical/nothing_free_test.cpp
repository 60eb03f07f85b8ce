// No parameter buys speed for nothing.
#include <algorithm>

#include <fmt/core.h>

#include "sim/run/run.hpp"
#include "tests/support/catch.hpp"

namespace hdcsim::test {
namespace {

using Settings = std::vector<std::string>;

/// Another value on each side, or every other choice.
Settings changes_of(const Parameter& parameter) {
  Settings values = parameter.choices;
  if (parameter.kind == Parameter::Kind::boolean) values = {"true", "false"};
  if (parameter.kind == Parameter::Kind::integer || parameter.kind == Parameter::Kind::real) {
    const double now = std::stod(parameter.text());
    const bool volts = parameter.unit == "V";  // which has a narrow range
    for (double value : {volts ? 0.7 : now / 2, volts ? 1.1 : now == 0 ? 1 : 2 * now}) {
      value = std::clamp(value, parameter.least, parameter.most);
      values.push_back(parameter.kind == Parameter::Kind::real
                           ? fmt::format("{}", value)
                           : std::to_string(std::llround(std::floor(value))));
    }
  }
  std::erase(values, parameter.text());
  for (std::string& value : values) value.insert(0, parameter.key + "=");
  return values;
}

bool is_idealisation(const std::string& key) {
  for (const Declarations& block : all_declarations()) {
    for (const Idealisation& one : block.idealisations) {
      if (std::ranges::any_of(one.keys, [&](const auto& start) { return key.starts_with(start); }))
        return true;
    }
  }
  return false;
}

TEST_CASE("a change that makes a workload faster costs area, energy or clock", "[energy]") {
  // Whether a short run on the H100 meets a refresh is a matter of luck.
  using Base = std::pair<std::string, std::string>;
  const auto [preset, own] =
      GENERATE(Base{"default", "clusters=2"}, Base{"edge", "clusters=1"},
               Base{"edge", "global.model=sram"}, Base{"h100-sm", "dram.t_refi=1000000000"},
               Base{"hypercorex", "clusters=1"}, Base{"pcm-crossbar", "clusters=1"});
  // An HDC chip runs its own workloads, for long enough to repay the loading of its tables.
  const bool for_hdc = preset == "hypercorex" || preset == "pcm-crossbar";
  const std::string queries = for_hdc ? "200" : "2";
  std::vector<std::pair<std::string, Settings>> workloads{
      {"language", {"dim=1024", "train_bytes=200", "test_limit=" + queries}},
      {"classify", {"dim=512", "train_limit=5", "test_limit=" + queries}},
      {"classify", {"dim=512", "train_limit=5", "test_limit=" + queries, "encoder=projection"}},
      {"gemm", {"m=32", "n=32", "k=64"}},
      {"mx-gemm", {}},
      {"histogram", {}},
      {"atomics", {"groups=1", "threads=1"}},  // a contended lock can gain by slower atomics
      {"reduce", {}},
      {"dropout", {}},
      {"attention", {}},
      {"chain", {"op=barrier", "threads=32", "steps=4"}}};
  if (for_hdc) workloads.resize(3);
  const Architecture base = load_architecture(preset, {own});
  const Die old = die_of(base);
  // The program stays as it was fitted, so that only the machine changes.
  const auto simulate = [&](std::size_t i, const Architecture& machine) {
    Job job = load_job(workloads[i].first, workloads[i].second, Mode::timing, {fit_to(base)});
    return run(job, machine, {.mode = Mode::timing}).total;
  };
  std::vector<Statistics> before;
  before.reserve(workloads.size());
  for (std::size_t i = 0; i < workloads.size(); ++i) before.push_back(simulate(i, base));

  std::size_t tried = 0;
  for (const Parameter& parameter : base.parameters()) {
    for (const std::string& change : changes_of(parameter)) {
      if (is_idealisation(change)) continue;
      const Architecture machine = load_architecture(preset, {own, change});
      const Die die = die_of(machine);
      if (die.total(&DieUnit::square_mm) > old.total(&DieUnit::square_mm) ||
          die.max_clock_ghz() < old.max_clock_ghz())
        continue;
      for (std::size_t i = 0; i < workloads.size(); ++i, ++tried) {
        const Statistics after = simulate(i, machine);
        // Any change shifts the order of events a little.
        const bool faster = die.seconds(after) < 0.97 * old.seconds(before[i]);
        const bool dearer = die.joules(after) - die.leakage_joules(after) >
                            old.joules(before[i]) - old.leakage_joules(before[i]);
        INFO(workloads[i].first << " on " << preset << " with " << change << ": "
                                << before[i].cycles << " to " << after.cycles);
        CHECK((!faster || dearer));
      }
    }
  }
  CHECK(tried > 50 * workloads.size());
}

}  // namespace
}  // namespace hdcsim::test
