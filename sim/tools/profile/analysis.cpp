#include "sim/tools/profile/analysis.hpp"

#include "sim/tools/profile/profiler.hpp"

namespace hdcsim {

Study study(const Subject& subject, RunOptions options, const StudyOptions& wanted,
            const std::function<RunResult(const RunOptions&)>& first_run) {
  // A profile must see every group, which timing mode may otherwise skip.
  if (wanted.limits) options.sample_budget = 0;
  std::optional<Profiler> profiler;
  if (wanted.profile || wanted.limits) profiler.emplace(options);
  Study done{first_run(options)};
  auto& [result, analysis] = done;
  if (!result.timed()) return done;
  analysis.query = query_of(result, analysis.die.emplace(die_of(result.architecture)));
  if (profiler && result.total.counters.at("timing.skipped_groups") == 0)
    analysis.profile = profiler->finish(result.total.cycles);
  if (wanted.limits) analysis.limits = find_limits(subject, result, options);
  return done;
}

}  // namespace hdcsim
