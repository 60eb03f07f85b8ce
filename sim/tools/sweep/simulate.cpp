// Runs one point, and turns its result into the figures of a row.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/file.hpp"
#include "sim/run/replay.hpp"
#include "sim/tools/summary/check_text.hpp"
#include "sim/tools/summary/figures.hpp"
#include "sim/tools/summary/run_report.hpp"
#include "sim/tools/sweep/inputs.hpp"
#include "sim/tools/sweep/shared_reference.hpp"
#include "sim/tools/sweep/suite.hpp"
#include "sim/tools/sweep/sweep.hpp"

namespace hdcsim::sweep {
namespace {

Constant count(std::uint64_t number) { return static_cast<std::int64_t>(number); }
Constant truth(bool holds) { return std::string(holds ? "true" : "false"); }

void add_details(const Study& done, std::vector<Figure>& figures) {
  const RunResult& result = done.result;
  for (const RunFigure& figure : run_figures()) {
    if (figure.source == RunFigure::Source::estimate && figure.column.empty())
      figures.push_back({"estimate." + figure.key, figure.value(done).constant()});
  }
  std::map<std::string, Statistics> launches;
  for (const LaunchResult& launch : result.launches) launches[launch.name] += launch.statistics;
  for (const auto& [name, launch] : launches) {
    figures.push_back({"launch." + name + ".cycles", count(launch.cycles)});
    figures.push_back({"launch." + name + ".seconds", result.seconds(launch.cycles)});
    figures.push_back({"launch." + name + ".joules", done.analysis.die.value().joules(launch)});
  }
  for (std::size_t i = 0; i < causes().size(); ++i)
    figures.push_back(
        {"breakdown." + std::string(causes()[i].name), count(result.total.breakdown[i])});
  for (const auto& [unit, share] : result.total.utilisation())
    figures.push_back({"utilisation." + unit, share});
  figures.push_back({"estimate.technology", done.analysis.die.value().technology});
  figures.push_back({"estimate.memory", result.architecture.choice("global.model")});
  figures.push_back({"notes", fmt::format("{}", fmt::join(notes_of(result), " | "))});
}

std::vector<Figure> figures_of(const Study& done, bool replays) {
  const RunResult& result = done.result;
  std::vector<Figure> figures;
  for (const RunFigure& figure : run_figures()) {
    const Json value = figure.value(done);
    if (!figure.column.empty() && !value.is_null())
      figures.push_back({figure.column, value.constant()});
  }
  for (const auto& [name, value] : result.metrics) figures.push_back({name, value, true});
  if (replays) {
    figures.push_back({"replay.exact", truth(result.replay_exact)});
  } else {
    figures.push_back({"checked", truth(result.check.passed().has_value())});
    figures.push_back({"saturations", count(result.saturations)});
  }
  if (result.timed()) add_details(done, figures);
  return figures;
}

Outcome simulate_member(const Plan& plan, const Folder& folder, const Architecture& architecture,
                        Inputs::Member member) {
  Outcome outcome;
  try {
    RunOptions options{.mode = plan.request().mode, .max_cycles = plan.request().max_cycles};
    options.has_reference = member.job && share_reference(*member.job, folder.references(),
                                                          content_hash(build_hash() + member.hash));
    const Study done = study({}, options, {}, [&](const RunOptions& given) {
      return member.job ? run(*member.job, architecture, given)
                        : replay(member.subject.operand, architecture, given);
    });
    outcome.figures = figures_of(done, !member.job);
    outcome.warnings = warnings_of(done);
    if (const auto& mismatches = done.result.check.mismatches; !mismatches.empty()) {
      outcome.status = Outcome::Status::mismatch;
      outcome.reason = describe(mismatches.front());
    }
  } catch (const InputError& error) {
    return {Outcome::Status::invalid, error.what()};
  } catch (const ProgramFault& fault) {
    return {Outcome::Status::fault, fault.what()};
  }
  return outcome;
}

}  // namespace

Outcome simulate_point(const Plan& plan, const Folder& folder, std::size_t row) {
  Inputs inputs = Inputs::load(plan, row, true);
  Outcome outcome;
  try {
    const Architecture architecture = plan.architecture(row);
    if (!inputs.refusal.empty()) throw InputError(inputs.refusal);
    static_cast<void>(Die(architecture, plan.technology(architecture)));
    std::vector<Outcome> members;
    members.reserve(inputs.suite.size());
    for (Inputs::Member& member : inputs.suite)
      members.push_back(simulate_member(plan, folder, architecture, std::move(member)));
    outcome = members.size() == 1 ? members.front() : of_suite(plan.request().suite, members);
  } catch (const InputError& error) {
    outcome = {Outcome::Status::invalid, error.what()};
  }
  outcome.fingerprint = fingerprint(plan, row, inputs.hash);
  return outcome;
}

}  // namespace hdcsim::sweep
