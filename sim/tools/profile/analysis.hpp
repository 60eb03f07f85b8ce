// What can be said about a run beyond its counts: its cost, its profile and its limits.
#pragma once

#include <optional>

#include "models/physical/estimate.hpp"
#include "sim/tools/profile/limits.hpp"
#include "sim/tools/profile/profile.hpp"

namespace hdcsim {

/// A run with no machine has none of these.
struct Analysis {
  std::optional<Estimate> estimate;
  std::optional<Profile> profile;
  /// The text and the JSON have the profile only with these, so a page changes neither.
  std::optional<std::vector<Limit>> limits;
};

struct Study {
  RunResult result;
  Analysis analysis;
};

struct StudyOptions {
  Technology technology;
  bool profile = false;
  bool limits = false;  ///< implies `profile`
};

/// Analyses the run that `first_run` makes. Further runs, for the limits, are of `subject`.
Study study(const Subject& subject, RunOptions options, const StudyOptions& wanted,
            const std::function<RunResult(const RunOptions&)>& first_run);

}  // namespace hdcsim
