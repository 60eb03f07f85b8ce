#include "sim/tools/compare/side_by_side.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include "base/ratio.hpp"
#include "sim/tools/summary/run_report.hpp"

namespace hdcsim {
namespace {

/// Two files in different folders may have one name.
template <class Named>
void number_repeated_names(std::vector<Named>& things) {
  std::set<std::string> taken;
  for (Named& thing : things) {
    const std::string given = thing.name;
    for (int number = 2; !taken.insert(thing.name).second; ++number)
      thing.name = fmt::format("{} ({})", given, number);
  }
}

template <class Value>
double geometric_mean(const std::vector<Contest>& contests, Value value) {
  double mean = 1;
  for (const Contest& contest : contests)
    mean *= std::pow(value(contest), ratio(1, contests.size()));
  return mean;
}

}  // namespace

double Contest::seconds(std::size_t machine) const {
  return runs[machine].result.seconds(runs[machine].result.total.cycles);
}

double Contest::joules(std::size_t machine) const {
  return die(machine).joules(runs[machine].result.total);
}

double Contest::speedup(std::size_t machine) const { return ratio(seconds(0), seconds(machine)); }

double Contest::moved_seconds(std::size_t machine, std::size_t cause) const {
  const auto spent = [&](const RunResult& result) {
    return ratio(result.seconds(result.total.breakdown[cause]), result.architecture.cores());
  };
  return spent(runs[machine].result) - spent(runs[0].result);
}

std::vector<std::size_t> Contest::moved_causes(std::size_t first, std::size_t end) const {
  const auto movement = [&](std::size_t cause) {
    double most = 0;
    for (std::size_t machine = first; machine < end; ++machine)
      most = std::max(most, std::abs(moved_seconds(machine, cause)));
    return most;
  };
  std::vector<std::size_t> moved;
  for (std::size_t cause = 0; cause < causes().size(); ++cause) {
    if (movement(cause) > 0) moved.push_back(cause);
  }
  std::ranges::stable_sort(moved, std::greater{}, movement);
  return moved;
}

std::string Contest::pointer(std::size_t machine) const {
  return fmt::format("/runs/{}", earlier_runs + machine);
}

double SideBySide::speedup(std::size_t machine) const {
  return geometric_mean(contests, [&](const Contest& contest) { return contest.speedup(machine); });
}

double SideBySide::energy_ratio(std::size_t machine) const {
  return geometric_mean(contests, [&](const Contest& contest) {
    return ratio(contest.joules(machine), contest.joules(0));
  });
}

std::vector<std::size_t> SideBySide::differences() const {
  const std::vector<Parameter>& baseline = machines[0].parameters();
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < baseline.size(); ++place) {
    const auto differs = [&](const Architecture& machine) {
      return machine.parameters()[place].value != baseline[place].value;
    };
    if (std::ranges::any_of(machines, differs)) places.push_back(place);
  }
  return places;
}

bool SideBySide::mixes_technologies() const {
  return std::ranges::any_of(contests[0].runs, [&](const Study& run) {
    return run.analysis.die.value().technology_hash != contests[0].die(0).technology_hash;
  });
}

std::string SideBySide::technologies() const {
  if (!mixes_technologies()) return contests[0].die(0).technology;
  std::string words;
  for (std::size_t i = 0; i < machines.size(); ++i) {
    words += fmt::format("{}{} for {}",
                         i == 0                    ? ""
                         : i + 1 < machines.size() ? ", "
                                                   : " and ",
                         contests[0].die(i).technology, machines[i].name);
  }
  return words;
}

std::vector<std::string> SideBySide::warnings() const {
  std::vector<std::string> sentences;
  if (mixes_technologies()) {
    sentences.push_back(
        "the machines differ in technology, which is part of their difference in energy and "
        "area: " +
        technologies() + ". --technology gives them all one.");
  }
  const auto on_host = [](const Study& run) {
    return run.result.architecture.choice("global.model") == "host";
  };
  if (std::ranges::any_of(contests[0].runs, on_host) &&
      !std::ranges::all_of(contests[0].runs, on_host))
    sentences.emplace_back(kSomeUseHosts);
  for (const Contest& contest : contests) {
    for (const Study& run : contest.runs) {
      for (const std::string& warning : warnings_of(run)) {
        const bool on_all = std::ranges::all_of(contest.runs, [&](const Study& other) {
          return std::ranges::count(warnings_of(other), warning) > 0;
        });
        if (on_all && &run != contest.runs.data()) continue;
        sentences.push_back(fmt::format("{}{}: {}", contest.name,
                                        on_all ? "" : " on " + run.result.architecture.name,
                                        warning));
      }
    }
  }
  return sentences;
}

SideBySide compare(const std::vector<Subject>& subjects, std::vector<Architecture> machines,
                   const RunOptions& options, const StudyOptions& wanted) {
  number_repeated_names(machines);
  SideBySide comparison{std::move(machines)};
  for (const Subject& subject : subjects) {
    Contest& contest = comparison.contests.emplace_back();
    contest.earlier_runs = (comparison.contests.size() - 1) * comparison.machines.size();
    for (const Architecture& machine : comparison.machines) {
      try {
        contest.runs.push_back(study(subject, options, wanted, [&](const RunOptions& watched) {
          return subject.simulate(machine, watched);
        }));
      } catch (const ProgramFault& fault) {
        throw ProgramFault(
            fmt::format("{} on {}: {}", subject.operand, machine.name, fault.what()));
      }
    }
    contest.name = contest.runs[0].result.workload;
  }
  number_repeated_names(comparison.contests);
  return comparison;
}

}  // namespace hdcsim
