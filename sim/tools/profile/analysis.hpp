// What can be said about a run beyond its counts: its cost, its profile and its limits.
#pragma once

#include <optional>

#include "sim/run/replay.hpp"
#include "sim/run/subject.hpp"
#include "sim/tools/profile/profile.hpp"
#include "sim/tools/profile/query.hpp"

namespace hdcsim {

struct Limit {
  std::string resource;
  std::string description;            ///< of it when ideal
  std::vector<std::string> settings;  ///< the KEY=VALUE that make it so
  Cycle cycles = 0;
  double speedup = 1;  ///< a little below 1 where only the order of events has changed
};

/// One for each resource that the run used and that could be better, the largest speed-up first.
std::vector<Limit> find_limits(const Subject& subject, const RunResult& result,
                               const RunOptions& options);

/// A run with no machine has none of these.
struct Analysis {
  std::optional<Die> die;
  Query query;
  std::optional<Profile> profile;
  /// The text and the JSON have the profile only with these, so a page changes neither.
  std::optional<std::vector<Limit>> limits;
};

struct Study {
  RunResult result;
  Analysis analysis;
};

struct StudyOptions {
  bool profile = false;
  bool limits = false;  ///< implies `profile`
};

/// Analyses the run that `first_run` makes. Further runs, for the limits, are of `subject`.
Study study(const Subject& subject, RunOptions options, const StudyOptions& wanted,
            const std::function<RunResult(const RunOptions&)>& first_run);

}  // namespace hdcsim
