#include <cmath>

#include "isa/analysis/race_checker.hpp"
#include "tests/support/catch.hpp"
#include "tests/workloads/compiler/random_program.hpp"
#include "tests/workloads/compiler/tensor_workload.hpp"

namespace hdcsim::test {
namespace {

/// Runs it under the race check. Every NaN is given as one text, and so are both zeros.
std::vector<std::string> outputs_of(const RandomProgram& program, const std::string& without,
                                    const std::vector<std::string>& settings, int variant) {
  const TempDir folder;
  const std::string first = without.empty() ? "" : "without " + without + "\n";
  const Architecture machine = load_architecture("default", settings);
  Loading loading{fit_to(machine)};
  loading.fit.variants["main"] = variant;
  Job job = load_job(tensor_workload(folder, program.buffers, first + program.statements), {},
                     Mode::timed, loading);
  RaceChecker races;
  run(job, machine, {.execution_observers = {&races}});
  std::vector<std::string> values;
  for (const JobBuffer& buffer : job.buffers) {
    for (std::size_t i = 0; i < buffer.array.size() && buffer.name.starts_with("out"); ++i)
      values.push_back(buffer.array.value(i) == 0 ? "0" : buffer.array.text(i));
  }
  return values;
}

void check_random_program(int seed) {
  RandomProgram program(seed);
  INFO("seed " << seed << "\n" << program.buffers << program.statements);
  const std::vector<std::string> plain = outputs_of(
      program, "narrowing, fusion, hypervectors, tiles, staging, splitting, atomics, reuse", {}, 0);
  REQUIRE_FALSE(plain.empty());
  for (int round = 0; round < 3; ++round) {
    const std::string without = round == 2 ? program.some_optimisations() : "";
    const std::vector<std::string> machine =
        round == 0 ? std::vector<std::string>() : program.machine();
    INFO("without " << without << "; on " << Catch::Detail::stringify(machine));
    const bool same =
        outputs_of(program, without, machine, round == 0 ? 0 : seed % kFitVariants) == plain;
    CHECK(same);
  }
  const bool same_on_units =
      outputs_of(program, "", {"encoder.width_bits=64", "am.kind=cam", "crossbar.kind=digital"},
                 0) == plain;
  CHECK(same_on_units);
}

TEST_CASE("random tensor programs give the same values however they are compiled", "[compiler]") {
  check_random_program(GENERATE(range(0, 60), 289));
}

TEST_CASE("a row's addresses are not reused for its later chunks", "[compiler]") {
  RandomProgram program(0);
  program.buffers = R"(
t = { type = "i32", shape = [6, 1000], random = [-1, 1] }
b = { type = "u8", shape = 1000, random = [0, 1] }
out = { type = "i32", shape = 1 })";
  program.statements = R"(
signs = 1 - 2 * b
u = zeros([6, 1000], "i32")
for i in range(6): u[i] = signs * t[i]
v = sum(u[:3] * u[3:], 0) * signs
out = sum(v * v * v) + sum(v * arange(1000))
)";
  CHECK(outputs_of(program, "", {}, 0) == outputs_of(program, "hypervectors", {}, 0));
}

TEST_CASE("many more random tensor programs give the same values", "[compiler][.full]") {
  check_random_program(GENERATE(range(60, 1500)));
}

}  // namespace
}  // namespace hdcsim::test
