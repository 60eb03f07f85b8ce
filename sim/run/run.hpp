// Runs a job on a machine and checks it: the library behind `hdcsim run`.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "isa/execution/executor.hpp"
#include "models/machine/machine.hpp"
#include "models/physical/die.hpp"
#include "workloads/job/check.hpp"

namespace hdcsim {

enum class Mode : std::uint8_t {
  timed,       ///< values and time
  functional,  ///< values alone
  timing,      ///< time alone
};

inline constexpr std::array<std::string_view, 3> kModeNames{"timed", "functional", "timing"};

struct Progress {
  const Launch& launch;
  std::size_t launches_finished;
  std::size_t launches;
  std::uint64_t groups_finished;
  Cycle cycle;  ///< 0 with no machine
};

struct RunOptions {
  Mode mode = Mode::timed;
  std::optional<std::uint64_t> max_cycles;  ///< in place of the workload's own; 0 for no limit
  /// In timing mode, about the instructions and lines to simulate of a much longer launch.
  std::uint64_t sample_budget = 12'000'000;
  /// Calls a quick reference kernel several times, for a steadier `reference_seconds`.
  bool repeat_reference = false;
  bool has_reference = false;  ///< the job's buffers have their expected values already
  std::vector<ExecutionObserver*> execution_observers;
  std::vector<MachineObserver*> machine_observers;
  std::function<void(const Progress&)> progress;
  std::optional<std::filesystem::path> trace;         ///< records the run there
  std::function<void(const Machine&)> machine_built;  ///< called before the first launch
  /// False: the cores' instructions are carried out in the order of their cycles.
  bool run_ahead = true;
  ExternalMemory* external_memory = nullptr;
  InexactHardware* inexact = nullptr;  ///< `run` sets it from the architecture
  /// If given, it is called in place of `Machine::run`, so that a debugger can come in between.
  std::function<Statistics(Machine&, LaunchSource&)> run_launch;
};

struct LaunchResult {
  std::string name;
  Statistics statistics;
};

struct RunResult {
  std::string workload;
  std::vector<Parameter> parameters;
  std::map<std::string, std::string> hashes;
  Architecture architecture;
  Mode mode = Mode::timed;

  std::vector<LaunchResult> launches;
  Statistics total;
  std::map<std::string, Statistics> by_kernel;
  std::uint64_t saturations = 0;
  CheckResult check;
  Metrics metrics;
  /// That its launches named `test` answer: 0 if it does not say, and nothing for a trace.
  std::optional<double> queries;
  std::vector<std::string> warnings;  ///< the job's
  DataRead data;
  Fit fit;
  std::vector<KernelChoice> kernels;  ///< of a tensor program
  /// False for a replay whose records could have been others on this machine. A live run follows
  /// its own timing, and is always exact.
  bool replay_exact = true;
  std::string timing_dependence;  ///< the source line that made it false

  // These vary from run to run.
  double cpu_seconds = 0;
  std::optional<double> reference_seconds;  ///< of its fastest call
  double all_reference_seconds = 0;

  [[nodiscard]] bool timed() const { return mode != Mode::functional; }
  /// The time that so many cycles take at the machine's clock.
  [[nodiscard]] double seconds(Cycle cycles) const {
    return static_cast<double>(cycles) / (architecture.real("clock_ghz") * 1e9);
  }
  /// A bound on the error of `total.cycles` from skipping groups, relative to the true count.
  [[nodiscard]] double uncertainty() const;
  /// Takes what the job has to say, once it has run.
  void add_findings(const Job& job);
  /// Adds a launch, as part of the one before if that has the same name.
  void add_launch(const std::string& name, const Statistics& statistics);
};

/// A shipped or a user's workload, with `NAME=VALUE` settings.
Workload load_workload(const std::string& name_or_path,
                       const std::vector<std::string>& settings = {});
/// The sizes of a machine, for a program to be fitted to.
Fit fit_to(const Architecture& architecture);
/// A workload that is ready to run.
Job load_job(const std::string& name_or_path, const std::vector<std::string>& settings = {},
             Mode mode = Mode::timed, Loading loading = {fit_to({})});
/// Reading a pipe a second time would give nothing, or wait for ever.
bool can_load_again(const Workload& workload);

/// A shipped or a user's architecture, with `KEY=VALUE` settings.
Architecture load_architecture(const std::string& name_or_path,
                               const std::vector<std::string>& settings = {});

/// The shipped table or the user's file that the machine names.
Technology technology_of(const Architecture& architecture);
Die die_of(const Architecture& architecture);

/// Leaves the outputs in the job's buffers. Throws InputError or ProgramFault.
/// After a mismatch it loads and runs the workload again, to find who wrote the element.
RunResult run(Job& job, const Architecture& architecture, const RunOptions& options = {});

/// The CPU time of this process so far.
double cpu_seconds();

}  // namespace hdcsim
