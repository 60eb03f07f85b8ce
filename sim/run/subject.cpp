#include "sim/run/subject.hpp"

#include <algorithm>
#include <set>

#include "sim/run/installation.hpp"
#include "sim/run/launches.hpp"
#include "sim/run/replay.hpp"
#include "workloads/compiler/compiler.hpp"

namespace hdcsim {
namespace {

/// Tries each variant on the whole program, and then the best of each region together.
class Tuner {
 public:
  Tuner(const Workload& workload, const Architecture& machine, const RunOptions& options)
      : workload_(workload),
        machine_(machine),
        options_{.mode = options.mode,
                 .max_cycles = options.max_cycles,
                 .sample_budget = options.sample_budget,
                 .progress = options.progress} {}

  Fit tuned() {
    const Job first = load({});
    if (!first.compiled) return first.loading.fit;
    for (int variant = 0; variant < kFitVariants; ++variant) {
      Variants all;
      for (const Launch& launch : first.launches) all[launch.name] = variant;
      attempt(all);
    }
    Variants mixed;
    for (const auto& [region, best] : by_region_) mixed[region] = best.second;
    attempt(mixed);
    Fit fit = first.loading.fit;
    fit.variants = best_;
    return fit;
  }

 private:
  [[nodiscard]] Job load(const Variants& variants) const {
    Loading loading{fit_to(machine_), options_.mode == Mode::timing};
    loading.fit.variants = variants;
    return Job::prepare(workload_, library_folder(), loading);
  }

  void attempt(const Variants& variants) {
    RunResult result{.architecture = machine_, .mode = options_.mode};
    try {
      Job job = load(variants);
      if (!tried_.emplace(job.compiled->assembly, job.compiled->choices).second) return;
      run_launches(job, options_, result);
    } catch (const InputError&) {
      return;  // such as a kernel that this machine cannot hold
    } catch (const ProgramFault&) {
      return;  // the run itself reports it, if every fit has it
    }
    std::map<std::string, Cycle> regions;
    for (const LaunchResult& launch : result.launches)
      regions[launch.name] += launch.statistics.cycles;
    for (const auto& [region, cycles] : regions) {
      const std::pair found{cycles, variants.at(region)};
      auto& best = by_region_.try_emplace(region, found).first->second;
      best = std::min(best, found);
    }
    if (result.total.cycles < least_) best_ = variants;
    least_ = std::min(least_, result.total.cycles);
  }

  const Workload& workload_;
  const Architecture& machine_;
  RunOptions options_;
  std::set<std::pair<std::string, std::vector<KernelChoice>>> tried_;
  std::map<std::string, std::pair<Cycle, int>> by_region_;
  Variants best_;
  Cycle least_ = ~Cycle{0};
};

}  // namespace

void Fitting::check(Mode mode) const {
  if (tune && mode == Mode::functional)
    throw InputError("--tune needs a machine, and --mode functional has none");
}

Job Subject::load(const Architecture& architecture, const RunOptions& options,
                  bool in_parts) const {
  const Architecture& machine = fitting.machine ? *fitting.machine : architecture;
  const Workload workload = load_workload(operand, settings);
  fitting.check(options.mode);
  if (fitting.tune && !can_load_again(workload))
    throw InputError("--tune reads the inputs again, so they must be plain files");
  return Job::prepare(workload, library_folder(),
                      {fitting.tune ? Tuner(workload, machine, options).tuned() : fit_to(machine),
                       options.mode == Mode::timing, in_parts});
}

RunResult Subject::simulate(const Architecture& architecture, const RunOptions& options) const {
  if (trace) return replay(operand, architecture, options);
  Job job = load(architecture, options, true);
  return run(job, architecture, options);
}

std::vector<Subject> subjects_of(const std::vector<std::string>& operands,
                                 const std::vector<std::string>& settings, const Fitting& fitting) {
  std::vector<Subject> subjects;
  std::vector<Parameter> known;
  for (const std::string& operand : operands) {
    Subject& subject = subjects.emplace_back(Subject{operand, {}, is_trace(operand), fitting});
    if (subject.trace) continue;
    Workload workload = load_workload(operand);
    known.insert(known.end(), workload.parameters.begin(), workload.parameters.end());
    for (const std::string& setting : settings) {
      const Assignment assignment = Assignment::parse("-p", setting);
      if (std::ranges::count(workload.parameters, assignment.key, &Parameter::key) == 0) continue;
      workload.set(assignment);
      subject.settings.push_back(setting);
    }
  }
  for (const std::string& setting : settings) {
    const Assignment assignment = Assignment::parse("-p", setting);
    if (std::ranges::all_of(subjects, &Subject::trace))
      throw InputError(assignment.where(), "a trace has no parameters to set");
    static_cast<void>(find_parameter(known, assignment.key, assignment.where()));
  }
  return subjects;
}

}  // namespace hdcsim
