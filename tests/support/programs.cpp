#include "tests/support/programs.hpp"

#include <fmt/core.h>

#include "isa/assembler/assembler.hpp"
#include "isa/execution/untimed.hpp"
#include "sim/run/installation.hpp"
#include "sim/run/run.hpp"

namespace hdcsim::test {
namespace {

template <class Run>
Outcome launch(const std::string& text, std::uint32_t threads, std::uint32_t groups, Run run) {
  const Program program = program_of(text);
  Outcome outcome{.data = std::vector<std::byte>(kDataBytes)};
  const std::vector<Buffer> buffers{{"data", outcome.data}};
  Executor executor(program, {"test", program.kernels[0].name, groups, 1, threads}, buffers);
  outcome.statistics = run(executor);
  outcome.saturations = executor.saturations();
  return outcome;
}

}  // namespace

Architecture architecture_of(const Setup& setup) {
  std::vector<std::string> settings = setup.settings;
  if (setup.ideal_memory) settings.emplace_back("global.model=ideal");
  return load_architecture("default", settings);
}

Program program_of(const std::string& text) {
  return assemble_text(text, "test.s", {.buffers = {"data"}, .include_folders = {library_folder()}})
      .program;
}

Outcome simulate(const std::string& text, const Setup& setup) {
  return launch(text, setup.threads, setup.groups, [&](Executor& executor) {
    return Machine(architecture_of(setup), setup.options).run(executor);
  });
}

Outcome execute(const std::string& text, std::uint32_t threads) {
  return launch(text, threads, 1, [](Executor& executor) {
    UntimedRunner runner(100'000'000);
    return Statistics{.instructions = runner.run(executor)};
  });
}

std::int64_t result_of(const std::string& text) {
  return execute(text + "\nstore.i64 [data], r1").read<std::int64_t>(1)[0];
}

double cycles_per_step(const std::string& prologue, const std::string& body, const Setup& setup) {
  constexpr int kSteps = 240;
  const auto cycles = [&](int steps) {
    return static_cast<double>(
        simulate(fmt::format("{}\nloop {}\n{}\nendloop", prologue, steps, body), setup)
            .statistics.cycles);
  };
  return (cycles(2 * kSteps) - cycles(kSteps)) / kSteps;
}

}  // namespace hdcsim::test
